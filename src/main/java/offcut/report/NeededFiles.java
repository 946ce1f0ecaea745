package offcut.report;

import com.google.common.collect.Comparators;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.exec.Executables;
import offcut.exec.Folders;
import offcut.exec.HiddenFolder;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Runner;
import offcut.experiment.Budget;
import offcut.experiment.ReducedCase;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.search.SubsetSearch;
import offcut.toolchain.command.Command;

/**
 * Runs a reduced case with one of the user's folders out of sight. If it then no longer fails,
 * delta debugging finds the files in there that it needs.
 */
record NeededFiles(ReducedCase reduced, Runner runner, Budget budget, int jobs, Path folder) {
  /** A folder with more entries is named as a whole. */
  private static final int MOST_ENTRIES = 64;

  private static final Duration LEAST_TIME = Duration.ofSeconds(10);

  /** Empty if this machine cannot hide a folder, or the case does not fail when that is done. */
  Optional<List<Path>> find() throws InterruptedException {
    if (failsWith(List.of())) {
      return Optional.of(List.of());
    }
    if (!failsWith(List.of(folder))) {
      return Optional.empty();
    }
    List<Path> needed = new ArrayList<>();
    Deque<Path> open = new ArrayDeque<>(List.of(folder));
    while (!open.isEmpty()) {
      Path next = open.remove();
      List<Path> entries = Folders.namesIn(next).stream().sorted().map(next::resolve).toList();
      if (entries.isEmpty()
          || entries.size() > MOST_ENTRIES
          || (Files.isSymbolicLink(next) && !next.equals(folder))
          || !budget.allows("the files that the case needs")) {
        needed.add(next);
      } else {
        List<Path> others = Stream.concat(needed.stream(), open.stream()).toList();
        Task<List<Path>, Boolean> suffice =
            some -> failsWith(Stream.concat(others.stream(), some.stream()).toList());
        open.addAll(SubsetSearch.minimal(entries, jobs, suffice));
      }
    }
    return Optional.of(needed);
  }

  private boolean failsWith(List<Path> visible) throws InterruptedException {
    HiddenFolder hidden =
        new HiddenFolder(
            folder.toString(),
            Stream.concat(visible.stream(), toolchains()).map(Path::toString).toList());
    Runner hiding = request -> runner.run(request.hiding(hidden));
    // A tool that misses a file may wait for it, which must not outlast the report's time.
    InterestingnessTest test = reduced.test();
    Duration limit = Comparators.min(test.timeout(), Comparators.max(LEAST_TIME, budget.left()));
    return new TestOracle(test.expecting(test.failure(), limit), hiding)
        .test(reduced.source())
        .reproduces();
  }

  /** A compiler may be installed in the folder, as it is where that is the user's home. */
  private Stream<Path> toolchains() {
    return reduced.test().commands().stream()
        .map(Command::program)
        .flatMap(name -> Stream.of(Executables.find(name), Executables.realPath(name)))
        .flatMap(Optional::stream)
        .filter(program -> program.resolveSibling(".").normalize().endsWith("bin"))
        .map(program -> program.resolveSibling("..").normalize())
        .filter(prefix -> !prefix.equals(folder));
  }
}
