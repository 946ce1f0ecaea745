package offcut.toolchain.nvcc;

import java.util.List;
import java.util.Optional;
import offcut.core.ShellWords;
import offcut.exec.Executables;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.family.Driver;
import offcut.toolchain.family.Portability;
import offcut.toolchain.job.DeviceCode;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.PtxLines;
import offcut.toolchain.job.View;
import offcut.toolchain.message.Diagnostics;

/** nvcc as a driver. It lists its jobs under --dryrun, but cannot run them singly. */
final class NvccDriver implements Driver {
  @Override
  public List<String> attributesWithMacros() {
    return List.of(
        "global",
        "device",
        "host",
        "shared",
        "constant",
        "managed",
        "launch_bounds",
        "maxnreg",
        "cluster_dims");
  }

  @Override
  public Optional<String> dryRunFlag() {
    return Optional.of("--dryrun");
  }

  /** The host's compiler preprocesses the source, once for the host and once for each GPU. */
  @Override
  public List<View> viewsIn(String dryRun) {
    return Diagnostics.lines(dryRun).stream()
        .filter(
            line ->
                line.startsWith("#$ ") && line.contains(" -E ") && line.contains("-D__CUDACC__"))
        .map(line -> View.of(ShellWords.split(line.substring("#$ ".length()))))
        .toList();
  }

  @Override
  public Optional<DeviceCode.Query> deviceCode(Command command, DriverJobs driver) {
    return Optional.of(
        new DeviceCode.Query(command.plus("--keep", "-lineinfo"), "*.ptx", PtxLines::read));
  }

  @Override
  public Portability portability(DriverJobs driver) {
    return new Portability(
        List.of(NvccVariants::forEachArchitecture),
        flag -> false,
        List.of(),
        command -> Optional.empty());
  }

  /** cuda_runtime.h includes more of the system's headers for a GPU than for the host. */
  @Override
  public List<Command> withoutImplicitHeaders(Command command, DriverJobs driver) {
    return new NvccFastTests()
        .deviceStagesOnly(command).filter(any -> !command.links()).stream().toList();
  }

  /** nvcc names its own headers with -I, as if they were the user's. */
  @Override
  public boolean ownsHeader(String path) {
    return path.matches(".*/(cuda|cu\\d+|nvidia|nvcc)[^/]*/(.*/)?include/.*")
        && Executables.find("nvcc").isPresent();
  }

  /** A cubin is for one architecture, so of several the first is measured. */
  @Override
  public Command showingKernels(Command command) {
    List<Command> each = NvccVariants.forEachArchitecture(command);
    return (each.size() < 2 ? command : each.get(0))
        .without(Role.ACTION)
        .plus("-cubin", "-Xptxas", "-v");
  }
}
