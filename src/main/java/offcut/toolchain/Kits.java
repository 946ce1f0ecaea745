package offcut.toolchain;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What frees a command of clang's from the CUDA or ROCm kit of the machine that it runs on. */
public final class Kits {
  /** With no such flag, clang takes the version of PTX from any kit that it finds. */
  public static final Flag NO_KIT = Flag.of("--cuda-path=/nonexistent");

  /** The flags that stay although a machine with a kit does not need them. */
  public static final Pattern FREEING =
      Pattern.compile(
          "-no(gpu|cuda)(inc|lib)|--no-offload-?(inc|lib)|--(offload|cuda)-device-only|--cuda-path=/nonexistent");

  private static final Pattern NO_LIBRARY = Pattern.compile("-no(gpu|cuda)lib|--no-offload-?lib");
  private static final Pattern NO_HEADERS = Pattern.compile("-no(gpu|cuda)inc|--no-offload-inc");
  private static final Pattern KIT_PATH = Pattern.compile("--cuda-path=.*");

  private Kits() {}

  public static boolean needsOffloadHeaders(Command command) {
    return Targets.backEnd(command).isPresent() && !command.has(NO_HEADERS);
  }

  /** Changes to try one after the other. Each gives alternatives, the best first. */
  public static List<Function<Command, List<Command>>> steps(Driver driver) {
    Optional<String> ptx =
        driver
            .deviceValues("-target-feature")
            .filter(feature -> feature.startsWith("+ptx"))
            .findFirst();
    Optional<String> gpu = driver.deviceValues("-target-cpu").findFirst();
    return List.of(
        command ->
            gpu
                .filter(
                    name ->
                        Targets.architecture(command).isEmpty()
                            && command.has(Targets.ARCHITECTURE))
                .map(name -> Targets.retarget(command, name))
                .stream()
                .toList(),
        command -> oneArchitecture(command, driver),
        command -> List.of(command.has(NO_LIBRARY) ? command : command.plus(List.of("-nogpulib"))),
        command -> List.of(command.has(NO_HEADERS) ? command : command.plus(List.of("-nogpuinc"))),
        command -> List.of(deviceOnly(command)),
        command -> ptx.map(version -> withoutKit(command, version)).orElse(List.of()));
  }

  private static List<Command> oneArchitecture(Command command, Driver driver) {
    List<String> all = driver.deviceValues("-target-cpu").distinct().toList();
    return all.size() < 2
        ? List.of()
        : all.stream().map(name -> Targets.retarget(command, name)).toList();
  }

  /** Ends with the device's assembly, before any tool of a kit is run. */
  static Command deviceOnly(Command command) {
    Command device =
        command.has(Command.DEVICE_ONLY)
            ? command
            : command.plus(
                List.of(
                    Targets.hasKernels(command) ? "--cuda-device-only" : "--offload-device-only"));
    return command.has(Pattern.compile("-S|-fsyntax-only"))
        ? device
        : device.without(Command.ACTION).plus(List.of("-S"));
  }

  private static List<Command> withoutKit(Command command, String ptx) {
    Command bare = command.without(KIT_PATH).plus(NO_KIT.words());
    return List.of(
        bare,
        bare.plus(List.of("--cuda-feature=" + ptx)),
        bare.plus(List.of("-Xclang", "-target-feature", "-Xclang", ptx)));
  }
}
