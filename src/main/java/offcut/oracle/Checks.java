package offcut.oracle;

import static java.util.Comparator.comparingDouble;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.toolchain.Diagnostics;
import offcut.toolchain.Mappings;

/**
 * Tests a program: it must fail as the original did, and work under the reference and its guards.
 * The check that has so far cost least for each rejection goes first.
 */
final class Checks {
  /** What the checks of one candidate have seen so far. */
  private static final class Trial {
    private final Source candidate;
    private final List<String> good = new ArrayList<>();
    private final List<String> failing = new ArrayList<>();

    Trial(Source candidate) {
      this.candidate = candidate;
    }
  }

  @FunctionalInterface
  private interface Check {
    Verdict run(Trial trial) throws IOException, InterruptedException;
  }

  private record Yield(double seconds, int rejections) {
    Yield plus(Yield more) {
      return new Yield(seconds + more.seconds, rejections + more.rejections);
    }

    double cost() {
      return seconds / rejections;
    }
  }

  private final Reproducer reproducer;
  private final Reference reference;
  private final Runner runner;
  private final Map<Check, Yield> yields = new LinkedHashMap<>();

  Checks(Reproducer reproducer, Reference reference, Runner runner) {
    this.reproducer = reproducer;
    this.reference = reference;
    this.runner = runner;
    add(trial -> fails(trial.candidate, trial));
    add(trial -> works(reference.steps(), trial));
    reference.guards().forEach(guard -> add(trial -> works(guard, trial)));
  }

  /** Until they have been measured, checks run in the order in which they were added. */
  private void add(Check check) {
    yields.put(check, new Yield(yields.size(), 1));
  }

  Verdict test(Source candidate) throws IOException, InterruptedException {
    Trial trial = new Trial(candidate);
    for (Check check : cheapestFirst()) {
      long started = System.nanoTime();
      Verdict verdict = compared(check.run(trial), trial);
      record(check, new Yield((System.nanoTime() - started) / 1e9, verdict.reproduces() ? 0 : 1));
      if (!verdict.reproduces()) {
        return verdict;
      }
    }
    String widened =
        reference.widensMappings() ? Mappings.widen(candidate.text()) : candidate.text();
    return widened.equals(candidate.text())
        ? new Verdict.Reproduces()
        : compared(fails(Source.of(widened), trial), trial);
  }

  private synchronized List<Check> cheapestFirst() {
    return yields.entrySet().stream()
        .sorted(comparingDouble(entry -> entry.getValue().cost()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private synchronized void record(Check check, Yield more) {
    yields.merge(check, more, Yield::plus);
  }

  private Verdict fails(Source source, Trial trial) throws IOException, InterruptedException {
    Observation observed = reproducer.observe(source, runner);
    trial.failing.add(observed.last().printed());
    return reproducer.judge(observed);
  }

  private Verdict works(List<Step> steps, Trial trial) throws IOException, InterruptedException {
    Observation observed = runner.run(reproducer.request(trial.candidate, steps));
    if (!observed.succeeded()
        || (reproducer.expectation() instanceof Expectation.Prints text
            && text.isMetBy(observed))) {
      String errors =
          observed.outcomes().size() == 1 ? Diagnostics.essentials(observed.output()) : "";
      return Reproducer.trouble(observed).orElse(new Verdict.Rejected(errors, true));
    }
    observed.outcomes().stream().skip(1).map(Outcome::printed).forEach(trial.good::add);
    return new Verdict.Reproduces();
  }

  /** Rejects as soon as good runs differ, or a run that should be wrong is right. */
  private Verdict compared(Verdict verdict, Trial trial) {
    if (!verdict.reproduces() || trial.good.isEmpty()) {
      return verdict;
    }
    Predicate<String> isRight = output -> reference.comparison().isSame(trial.good.get(0), output);
    if (!trial.good.stream().allMatch(isRight)) {
      return new Verdict.Rejected("", true);
    }
    return reproducer.expectation() instanceof Expectation.WrongOutput
            && trial.failing.stream().anyMatch(isRight)
        ? new Verdict.Rejected()
        : verdict;
  }
}
