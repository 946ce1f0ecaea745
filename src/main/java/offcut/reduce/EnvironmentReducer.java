package offcut.reduce;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import offcut.core.Oracle;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Runner;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.search.Tester;

/**
 * Finds the environment variables that a failure needs. Only those go into a report, since the
 * others may hold secrets or private paths.
 */
public record EnvironmentReducer(
    Tester tester, Runner runner, InterestingnessTest test, Source source) {
  private static final String STAGE = "environment";

  /** Those of the names that are needed. Mostly none is, which one test shows. */
  public List<String> run(Set<String> names) throws InterruptedException {
    List<String> all = names.stream().filter(name -> name.matches("\\w+")).sorted().toList();
    List<String> unset = new ArrayList<>();
    unsetSome(all, unset);
    return all.stream().filter(name -> !unset.contains(name)).toList();
  }

  /** Adds to {@code unset} those of the names that can go too, by halving. */
  private void unsetSome(List<String> names, List<String> unset) throws InterruptedException {
    if (names.isEmpty()) {
      return;
    }
    if (failsWithout(String.join(" ", Iterables.concat(unset, names)))) {
      unset.addAll(names);
    } else if (names.size() > 1) {
      unsetSome(names.subList(0, names.size() / 2), unset);
      unsetSome(names.subList(names.size() / 2, names.size()), unset);
    }
  }

  /** A tool that is not found without a variable shows that the variable is needed. */
  private boolean failsWithout(String names) throws InterruptedException {
    List<String> wrapper = ShellWords.inShell("unset $1; shift; exec \"$@\"", names);
    Runner unsetting = request -> runner.run(request.withSteps(step -> step.behind(wrapper)));
    Oracle oracle =
        text ->
            new TestOracle(test, unsetting).test(text).reproduces()
                ? new Verdict.Reproduces()
                : new Verdict.Rejected();
    return tester.test(oracle, STAGE, source).reproduces();
  }
}
