package offcut.toolchain.clang;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.Portability;
import offcut.toolchain.job.DriverJobs;

/** Frees a command of clang's from the CUDA or ROCm toolkit of the machine that it runs on. */
final class ToolkitFlags {
  /** With no such flag, clang takes the version of PTX from any toolkit that it finds. */
  private static final Flag NO_TOOLKIT =
      Clang.DIALECT.options().flag(List.of("--cuda-path=/nonexistent"));

  private static final Pattern PORTABLE =
      Pattern.compile(
          "-no(gpu|cuda)(inc|lib)|--no-offload-?(inc|lib)|--(offload|cuda)-device-only|--cuda-path=/nonexistent");

  private static final Pattern OFFLOAD =
      Pattern.compile("(?!-fopenmp(=|$))(-f(no-)?openmp|--offload|--cuda|-Xopenmp-target).*");
  private static final String NEEDS_HEADERS =
      "The failure needs the compiler's own offload headers, so the command still includes them.";

  private ToolkitFlags() {}

  static Portability portability(DriverJobs driver) {
    List<String> gpus = driver.deviceValues("-target-cpu").distinct().toList();
    Optional<String> ptx =
        driver.deviceValues("-target-feature").filter(name -> name.startsWith("+ptx")).findFirst();
    List<Function<Command, List<Command>>> steps =
        List.of(
            command -> isNative(command) ? retargeted(command, gpus.stream().limit(1)) : List.of(),
            command -> gpus.size() > 1 ? retargeted(command, gpus.stream()) : List.of(),
            command ->
                List.of(command.has(Role.NO_DEVICE_LIBRARY) ? command : command.plus("-nogpulib")),
            command ->
                List.of(command.has(Role.NO_DEVICE_HEADERS) ? command : command.plus("-nogpuinc")),
            command -> List.of(deviceOnly(command)),
            command -> ptx.map(version -> withoutToolkit(command, version)).orElse(List.of()),
            ToolkitFlags::hostOnly);
    return new Portability(
        driver.compilesForGpu()
            ? steps.stream().map(ToolkitFlags::ifOffloading).toList()
            : List.of(),
        flag -> flag.is(PORTABLE),
        List.of(NO_TOOLKIT),
        ToolkitFlags::warning);
  }

  /**
   * OpenCL, IR and code that is compiled straight for a GPU have no host, and no use for these
   * flags.
   */
  private static Function<Command, List<Command>> ifOffloading(
      Function<Command, List<Command>> step) {
    return command -> Targets.model(command).isPresent() ? step.apply(command) : List.of();
  }

  /** Whether the command asks for this machine's GPU, and does not name it. */
  private static boolean isNative(Command command) {
    return Targets.architecture(command).isEmpty()
        && command.flags().stream().anyMatch(Targets::namesGpu);
  }

  private static List<Command> retargeted(Command command, Stream<String> gpus) {
    return gpus.map(name -> Targets.retarget(command, name)).toList();
  }

  private static boolean hasImplicitHeaders(Command command, DriverJobs driver) {
    return driver.compilesForGpu()
        && Targets.model(command).isPresent()
        && !command.has(Role.NO_DEVICE_HEADERS);
  }

  /**
   * The flags that spare a compile the offload headers and the device's library, if it has those.
   */
  static List<List<String>> sparing(Command command, DriverJobs driver) {
    List<List<String>> flags = new ArrayList<>();
    if (hasImplicitHeaders(command, driver)) {
      flags.add(List.of("-nogpuinc"));
    }
    if (driver.compilesForGpu() && !command.has(Role.NO_DEVICE_LIBRARY) && !command.links()) {
      flags.add(List.of("-nogpulib"));
    }
    return flags;
  }

  /**
   * Only the device's job of OpenMP has such headers, so the host's text can do without them. Both
   * jobs of CUDA and HIP have them, and the device's text may not suit the host's.
   */
  static List<Command> withoutImplicitHeaders(Command command, DriverJobs driver) {
    if (!hasImplicitHeaders(command, driver)) {
      return List.of();
    }
    return List.of(Targets.hasKernels(command) ? deviceOnly(command) : command.plus("-nogpuinc"));
  }

  /** Ends with the device's assembly, before any tool of a toolkit is run. */
  static Command deviceOnly(Command whole) {
    Command command = whole.lead();
    String flag = Targets.hasKernels(command) ? "--cuda-device-only" : "--offload-device-only";
    Command device = command.has(Role.DEVICE_ONLY) ? command : command.plus(flag);
    boolean stopsEarly = command.has(Pattern.compile("-S|-fsyntax-only"));
    return stopsEarly ? device : device.without(Role.ACTION).plus("-S");
  }

  private static List<Command> withoutToolkit(Command command, String ptx) {
    Command bare = command.without(Pattern.compile("--cuda-path=.*")).plus(NO_TOOLKIT.words());
    Command viaFrontEnd = bare.plus("-Xclang", "-target-feature", "-Xclang", ptx);
    return List.of(bare, bare.plus("--cuda-feature=" + ptx), viaFrontEnd);
  }

  /** The failure may be the host's alone. */
  private static List<Command> hostOnly(Command command) {
    Command host = command.without(PORTABLE).without(OFFLOAD);
    return Targets.backEnd(host).isEmpty() ? List.of(host) : List.of();
  }

  private static Optional<String> warning(Command command) {
    boolean offloads =
        !command.links()
            && Targets.backEnd(command).isPresent()
            && Targets.model(command).isPresent();
    return offloads && !command.has(Role.NO_DEVICE_HEADERS)
        ? Optional.of(NEEDS_HEADERS)
        : Optional.empty();
  }
}
