package offcut.lang.c.replay;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.lang.api.ProgramRuns;
import offcut.lang.c.names.Program;
import offcut.lang.c.replay.ReplayProgram.Data;
import offcut.lang.c.replay.ReplayProgram.Form;
import offcut.lang.c.replay.ReplayProgram.Placement;
import offcut.lang.c.syntax.Node;
import offcut.search.Search;

/**
 * Cuts the host program in one step: tries each region that may be at fault alone, with the values
 * that reached it, and then with simpler ones.
 */
public record RegionReplay(Search search, ProgramRuns runs) {
  public static final String PASS = "replay-region";

  /** A replay must be at most this share of the program, or it is not worth its tests. */
  private static final double LARGEST_SHARE = 0.7;

  /** The edits that record each region's inputs. The candidates are made from what those write. */
  public static Stream<Edit> instrumentations(Program program) {
    return Regions.suspects(program).stream()
        .map(region -> recorder(region, program).instrumentation());
  }

  private static Recorder recorder(Node region, Program program) {
    return new Recorder(program, region, RegionInput.of(region, program));
  }

  /** Returns whether the best source is now a replay. */
  public boolean run(Program program) throws InterruptedException {
    for (Node region : Regions.suspects(program)) {
      Optional<ReplayProgram> replay =
          recorder(region, program)
              .record(runs)
              .map(inputs -> new ReplayProgram(program, region, inputs));
      if (replay.filter(this::isWorthwhile).isPresent() && tryForms(replay.get())) {
        return true;
      }
    }
    return false;
  }

  private boolean isWorthwhile(ReplayProgram replay) {
    Source shortest = replay.write(new Form(Placement.LOCALS, Data.ZEROS), "");
    return search.tester().size(shortest).tokens() <= LARGEST_SHARE * search.size().tokens()
        && !(runs.isOfValue() && replay.printingAll().isEmpty());
  }

  /** If no form with the truest data fails, then the region is not the one at fault. */
  private boolean tryForms(ReplayProgram replay) throws InterruptedException {
    Data truest = replay.truestData();
    Optional<Form> failing =
        takeFirst(
            replay,
            Stream.of(Placement.values()).map(placement -> new Form(placement, truest)).toList());
    if (failing.isPresent()) {
      takeFirst(
          replay,
          Stream.of(Data.values())
              .filter(data -> data.compareTo(truest) < 0)
              .map(data -> new Form(failing.get().placement(), data))
              .toList());
    }
    return failing.isPresent();
  }

  private Optional<Form> takeFirst(ReplayProgram replay, List<Form> forms)
      throws InterruptedException {
    List<Optional<String>> checks =
        runs.isOfValue()
            ? checksOf(replay, forms)
            : Collections.nCopies(forms.size(), Optional.of(""));
    Map<Source, Form> candidates = new LinkedHashMap<>();
    for (int i = 0; i < forms.size(); i++) {
      Form form = forms.get(i);
      checks.get(i).ifPresent(check -> candidates.put(replay.write(form, check), form));
    }
    return search.tryFirstOf(PASS, List.copyOf(candidates.keySet())).map(candidates::get);
  }

  /** For each form, the statement that shows its first wrong value, if it has one. */
  private List<Optional<String>> checksOf(ReplayProgram replay, List<Form> forms)
      throws InterruptedException {
    Map<Form, ProgramRuns.WrongLine> wrong = new ConcurrentHashMap<>();
    List<Oracle> probes = new ArrayList<>();
    for (Form form : forms) {
      Source printing = replay.write(form, replay.printingAll());
      probes.add(
          any -> {
            runs.firstWrongLine(printing).ifPresent(line -> wrong.put(form, line));
            return wrong.containsKey(form)
                ? new Verdict.Reproduces()
                : new Verdict.Rejected("", true);
          });
    }
    search.tester().testWithEach(probes, PASS, search.best());
    return forms.stream()
        .map(
            form ->
                Optional.ofNullable(wrong.get(form)).flatMap(line -> replay.checking(line, runs)))
        .toList();
  }
}
