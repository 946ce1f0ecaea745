package offcut.toolchain.intel;

import java.util.List;
import java.util.Optional;
import offcut.toolchain.clang.Clang;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.DriverJobs;
import offcut.toolchain.family.Portability;

/**
 * {@code icx} and {@code icpx}, which are built on clang, and offload OpenMP and SYCL through
 * SPIR-V.
 */
public final class OneApi extends Clang {
  @Override
  public boolean recognises(Command command, String driverOutput) {
    return SourceNames.withoutFolder(command.program()).matches("(mpi)?icp?x|dpcpp")
        || driverOutput.contains("Intel(R) oneAPI DPC++");
  }

  @Override
  public Optional<String> trackerSearch() {
    return Optional.of("https://github.com/intel/llvm/issues?q=is%3Aissue+");
  }

  /** The host's compile of SYCL's headers takes longer than all of the device's stages. */
  @Override
  public Optional<Command> deviceStagesOnly(Command command) {
    return Optional.of(command)
        .filter(any -> command.flags().contains(Flag.of("-fsycl")))
        .map(any -> command.without(Command.ACTION).plus("-fsycl-device-only"))
        .map(device -> command.links() ? device.plus("-fsycl-device-obj=spirv") : device);
  }

  /** Its default is a fast model, which clang's flags do not turn off. */
  @Override
  public List<String> fastMathFlags() {
    return List.of("-ffast-math", "-fp-model=precise");
  }

  /** It comes with no llc or opt that could read its IR. */
  @Override
  public boolean emitsLlvmIr() {
    return false;
  }

  @Override
  public Portability portability(DriverJobs driver) {
    return Portability.NONE;
  }
}
