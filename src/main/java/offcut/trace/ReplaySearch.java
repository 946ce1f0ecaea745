package offcut.trace;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
  /**
   * What came of an execution.
   *
   * @param program nothing if the failure needs more of the recording than a text should hold
   * @param isArtefact whether its programs fail only through a defect or a rounding of their own
   */
  record Result(Optional<String> program, boolean isArtefact) {}

  Result run(ExecutionFinder.Found found) throws InterruptedException {
    Map<String, Boolean> fails = new HashMap<>();
    List<String> truest = programs(found, Contents.Data.RECORDED);
    Optional<Integer> form = firstFailing(truest, fails).map(truest::indexOf);
    Set<String> candidates = new LinkedHashSet<>();
    for (Contents.Data data : Contents.Data.values()) {
      List<String> forms = programs(found, data);
      candidates.addAll(form.map(place -> List.of(forms.get(place))).orElse(forms));
    }
    for (List<String> rest = List.copyOf(candidates); ; ) {
      Optional<String> failing = firstFailing(rest, fails);
      if (failing.isEmpty() || original.admits(test, Source.of(failing.get()), fault)) {
        return new Result(failing, failing.isEmpty() && fails.containsValue(true));
      }
      rest = rest.subList(rest.indexOf(failing.get()) + 1, rest.size());
    }
  }

  private static List<String> programs(ExecutionFinder.Found found, Contents.Data data) {
    return found
        .piece()
        .programs(Maps.transformValues(found.inputs(), it -> it.simplified(data)), found.shown());
  }

  /** The map has the programs that have been tested, and gains those that are tested now. */
  private Optional<String> firstFailing(List<String> programs, Map<String, Boolean> fails)
      throws InterruptedException {
    Oracle oracle = new TestOracle(test, runner);
    for (List<String> group : Lists.partition(programs, tester.jobs())) {
      List<String> fresh = group.stream().filter(program -> !fails.containsKey(program)).toList();
      List<Boolean> verdicts =
          tester.testEach(oracle, Reducer.REPLAY, Lists.transform(fresh, Source::of));
      Streams.forEachPair(fresh.stream(), verdicts.stream(), fails::put);
      Optional<String> first =
          group.stream().filter(program -> fails.getOrDefault(program, false)).findFirst();
      if (first.isPresent()) {
        return first;
      }
    }
    return Optional.empty();
  }
}
