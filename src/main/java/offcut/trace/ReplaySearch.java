package offcut.trace;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import offcut.check.FaultVerdict;
import offcut.check.Judge;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.exec.Runner;
import offcut.lang.api.Reducer;
import offcut.lang.replay.Contents;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.search.Tester;

/**
 * Turns an execution that goes wrong into a program that fails, with the simplest data that will
 * do.
 *
 * @param test that for a replay
 * @param original judges the user's program
 * @param fault the verdict on that
 */
record ReplaySearch(
    InterestingnessTest test,
    Judge original,
    FaultVerdict.Fault fault,
    Tester tester,
    Runner runner) {
  /** Nothing if the failure needs more of the recording than a program's text should hold. */
  Optional<String> run(ExecutionFinder.Found found) throws InterruptedException {
    List<String> truest = programs(found, Contents.Data.RECORDED);
    Optional<Integer> form = firstFailing(truest).map(truest::indexOf);
    Set<String> candidates = new LinkedHashSet<>();
    for (Contents.Data data : Contents.Data.values()) {
      List<String> forms = programs(found, data);
      candidates.addAll(form.map(place -> List.of(forms.get(place))).orElse(forms));
    }
    for (List<String> rest = List.copyOf(candidates); ; ) {
      Optional<String> failing = firstFailing(rest);
      if (failing.isEmpty() || original.admits(test, Source.of(failing.get()), fault)) {
        return failing;
      }
      rest = rest.subList(rest.indexOf(failing.get()) + 1, rest.size());
    }
  }

  private static List<String> programs(ExecutionFinder.Found found, Contents.Data data) {
    return found
        .piece()
        .programs(Maps.transformValues(found.inputs(), it -> it.simplified(data)), found.shown());
  }

  private Optional<String> firstFailing(List<String> programs) throws InterruptedException {
    Oracle oracle = new TestOracle(test, runner);
    for (List<String> group : Lists.partition(programs, tester.jobs())) {
      int first =
          tester.testEach(oracle, Reducer.REPLAY, Lists.transform(group, Source::of)).indexOf(true);
      if (first >= 0) {
        return Optional.of(group.get(first));
      }
    }
    return Optional.empty();
  }
}
