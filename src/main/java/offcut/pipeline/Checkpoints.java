package offcut.pipeline;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import offcut.core.Oracle;
import offcut.core.Refusal;
import offcut.core.Source;
import offcut.exec.Chore;
import offcut.search.Repetition;
import offcut.search.Search;
import offcut.search.Tester;
import offcut.search.Watch;

/**
 * Confirms the best source from time to time, by the user's own test and with no other running. If
 * it no longer fails, finds out why, mends that, and goes back to the last source that does.
 */
final class Checkpoints implements Watch {
  private static final int FIRST_TESTS_PER_JOB = 25;
  private static final int MOST_TESTS_PER_JOB = 400;

  /**
   * Unwinds the stages, which then start again from the best source unless that is small enough.
   */
  private static final class Setback extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Workshop shop;
  private final Search search;
  private final double enoughBytes;
  private final Tester tester;
  private final Oracle users;
  private final Steadiness steadiness;
  private final Progress progress;
  private final Deque<Source> confirmed = new ArrayDeque<>();
  private boolean onShortcut;
  private boolean distrustsShortcuts;
  private int testsPerJob = FIRST_TESTS_PER_JOB;
  private int due;

  Checkpoints(Workshop shop, Oracle users, Steadiness steadiness) throws IOException {
    this.shop = shop;
    search = shop.search();
    double threshold = shop.settings().extras().stoppingThreshold();
    enoughBytes =
        threshold < 1
            ? (1 - threshold) * shop.journal().history().entries().get(0).text().length()
            : -1;
    this.users = users;
    this.steadiness = steadiness;
    progress = shop.progress();
    tester = search.tester();
    confirmed.push(search.best());
    due = tester.tests() + testsPerJob * tester.jobs();
  }

  /** Switches to the first of the shortcuts under which the best source reproduces. */
  void takeShortcut(List<Oracle> shortcuts) throws InterruptedException {
    for (int i = 0; i < shortcuts.size() && !onShortcut && !distrustsShortcuts; i++) {
      if (tester.ask(shortcuts.get(i), "shortcut", search.best()).reproduces()) {
        tester.use(shortcuts.get(i));
        onShortcut = true;
      }
    }
  }

  /** Runs the stages until they come to their end with no setback. */
  void run(Chore stages) throws IOException, InterruptedException {
    search.watchWith(this);
    while (search.best().text().length() > enoughBytes) {
      try {
        stages.run();
        return;
      } catch (Setback mended) {
        // The next round starts from the source that was gone back to.
      }
    }
  }

  /** Leaves a best source that fails, when there is no time to search on. */
  void settle() throws InterruptedException {
    try {
      confirm();
    } catch (Setback mended) {
      // The source that was gone back to is the result.
    }
  }

  /** The look at the end of a stage. */
  void confirm() throws InterruptedException {
    if (!search.best().equals(confirmed.element())) {
      check(steadiness.confirmation());
    }
  }

  @Override
  public boolean isDue() {
    return tester.tests() >= due || search.best().text().length() <= enoughBytes;
  }

  @Override
  public void look() throws InterruptedException {
    testsPerJob = Math.min(MOST_TESTS_PER_JOB, 2 * testsPerJob);
    due = tester.tests() + testsPerJob * tester.jobs();
    check(steadiness.glance());
    if (search.best().text().length() <= enoughBytes) {
      throw new Setback();
    }
  }

  private void check(Repetition repetition) throws InterruptedException {
    if (tester.ask(users, "checkpoint", search.best(), repetition).reproduces()) {
      if (shop.findings().users().command().isEmpty()
          && steadiness.isSteady()
          && tester.ask(users, "checkpoint", Source.of(""), Repetition.inARow(3)).reproduces()) {
        search.revert(confirmed.element(), "checkpoint");
        throw Refusal.fault(
            "The test has begun to accept an empty file, so something that it runs has changed or is gone.");
      }
      confirmed.push(search.best());
      return;
    }
    Map<Source, Double> rates = new HashMap<>();
    double now = rate(search.best(), rates);
    boolean wasSteady = steadiness.isSteady();
    boolean anySteady = false;
    for (Iterator<Source> earlier = confirmed.iterator();
        wasSteady && !anySteady && earlier.hasNext(); ) {
      anySteady = rate(earlier.next(), rates) == 1;
    }
    if (wasSteady && !anySteady) {
      if (rate(confirmed.getLast(), rates) == 0) {
        throw whyNothingFails();
      }
      steadiness.becomeFlaky(rate(confirmed.getLast(), rates));
    }
    if (!steadiness.isSteady() && steadiness.isOftenEnough(now)) {
      confirmed.push(search.best());
      if (!wasSteady) {
        return;
      }
    } else {
      while (confirmed.size() > 1 && !steadiness.isOftenEnough(rate(confirmed.element(), rates))) {
        confirmed.pop();
      }
      mend(now);
    }
    tester.use(users);
    onShortcut = false;
    search.revert(confirmed.element(), "checkpoint");
    throw new Setback();
  }

  /** Leaves the last confirmed source as the result. */
  private Refusal whyNothingFails() throws InterruptedException {
    if (shop.findings().users().command().isEmpty()) {
      // That puts the first text back in the user's own file too.
      search.revert(confirmed.getLast(), "checkpoint");
      if (steadiness.measure(users, confirmed.getLast()) > 0) {
        return Refusal.nothingToReduce(
            "The test reads your file where it lies, by an absolute path, and must read the copy in the folder that it runs in. Your file is as it was.");
      }
    }
    search.revert(confirmed.element(), "checkpoint");
    return Refusal.fault(
        "Results that failed before no longer do, so the compiler or the test has changed or is gone.");
  }

  private void mend(double rate) {
    if (rate == 0 && onShortcut) {
      distrustsShortcuts = true;
      progress.note(
          "A faster form of the command misled the search; going back and using the command itself.");
    } else if (rate == 0 && tester.jobs() > 1 && steadiness.isSteady()) {
      tester.useOneJob();
      progress.note(
          "A result that passed among other tests does not when tested alone, so tests disturb one another, as through a shared file; going back and on with one job.");
    } else {
      steadiness.demandMore();
      progress.note(
          "The result has stopped failing as often as the original; going back to an earlier one.");
    }
  }

  private double rate(Source source, Map<Source, Double> known) throws InterruptedException {
    if (!known.containsKey(source)) {
      known.put(source, steadiness.measure(users, source));
    }
    return known.getOrDefault(source, 0.0);
  }
}
