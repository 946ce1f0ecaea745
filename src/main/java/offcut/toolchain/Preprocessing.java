package offcut.toolchain;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Commands that write a source's preprocessed text to {@link #OUTPUT}. */
public final class Preprocessing {
  public static final String OUTPUT = "offcut-preprocessed";

  private static final Set<String> ACTIONS =
      Set.of(
          "-c",
          "-S",
          "-fsyntax-only",
          "-emit-obj",
          "-emit-llvm",
          "-emit-llvm-bc",
          "-ptx",
          "-cubin",
          "-dc");
  private static final Set<String> FILE_FLAGS =
      Set.of("-o", "-fopenmp-host-ir-file-path", "-fcuda-include-gpubinary");

  private Preprocessing() {}

  /** One command for each way in which the compile's jobs see the source: the host's first. */
  public static List<List<String>> views(Command command, List<List<String>> jobs) {
    List<List<String>> frontEnds =
        jobs.stream()
            .filter(
                job -> job.contains("-cc1") && job.get(job.size() - 1).equals(command.fileName()))
            .sorted(Comparator.comparing(Preprocessing::isForDevice))
            .toList();
    return (frontEnds.isEmpty() ? List.of(command.arguments()) : frontEnds)
        .stream().map(Preprocessing::preprocessOnly).toList();
  }

  /** Turns a view into one that only puts headers in place of their includes. */
  public static List<String> includesOnly(List<String> view, Driver driver) {
    return ImmutableList.<String>builder()
        .addAll(view)
        .add(driver.family() == Driver.Family.CLANG ? "-frewrite-includes" : "-fdirectives-only")
        .build();
  }

  private static boolean isForDevice(List<String> job) {
    return job.stream().anyMatch(flag -> flag.matches("-f(cuda|openmp)-is-(target-)?device"));
  }

  private static List<String> preprocessOnly(List<String> job) {
    List<String> kept = new ArrayList<>();
    for (int i = 0; i < job.size(); i++) {
      String argument = job.get(i);
      boolean namesFile =
          FILE_FLAGS.contains(argument)
              || (i > 0 && FILE_FLAGS.contains(job.get(i - 1)))
              || argument.matches("-o[^=]+");
      if (!namesFile && !ACTIONS.contains(argument)) {
        kept.add(argument);
      }
    }
    kept.addAll(List.of("-E", "-o", OUTPUT));
    return kept;
  }
}
