package offcut.toolchain;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Commands that differ from the user's in one way. */
public final class Variants {
  public static final List<String> LEVELS = List.of("-O0", "-O1", "-O2", "-O3");

  private static final Pattern OFFLOAD =
      Pattern.compile("-fopenmp-targets=.*|--offload-arch=.*|-foffload(-options)?=.*");
  private static final Pattern DIRECTIVES = Pattern.compile("-fopenmp(=.*)?|-fopenacc");

  private Variants() {}

  /** The builds that may serve as a reference, by what sets them apart, the likeliest first. */
  public static Map<String, Command> references(Command failing, Driver driver) {
    Map<String, Command> builds = new LinkedHashMap<>();
    if (failing.isNvcc()) {
      // Its -O level is the host's alone.
      builds.put("-G, which does not optimise device code", failing.plus(List.of("-G")));
    }
    LEVELS.stream()
        .filter(level -> !level.equals(failing.level()))
        .forEach(level -> builds.put(level, failing.atLevel(level)));
    if (failing.has(DIRECTIVES)) {
      Command host = failing.without(OFFLOAD);
      builds.put(
          "offload off",
          driver.family() == Driver.Family.GCC ? host.plus(List.of("-foffload=disable")) : host);
      builds.put("OpenMP and OpenACC off", host.without(DIRECTIVES));
    }
    builds.values().removeIf(failing::equals);
    return builds;
  }
}
