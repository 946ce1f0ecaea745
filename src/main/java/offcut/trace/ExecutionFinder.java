package offcut.trace;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.io.ByteSource;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Step;
import offcut.lang.replay.Contents;
import offcut.lang.replay.NumberType;
import offcut.lang.replay.Piece;
import offcut.lang.replay.Recording;
import offcut.lang.replay.Shape;
import offcut.lang.replay.WrongValue;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ReferenceBuild;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;

/**
 * Finds the first execution of a piece whose outputs differ between the two builds, from equal
 * inputs. The reference build of the whole program records the inputs. A driver, which holds the
 * piece and nothing else, then runs on them under each build.
 *
 * <p>So the failing program is never changed, and no execution inherits the rounding of earlier
 * ones.
 *
 * @param index the place of the piece's source in the command
 * @param recorder the build that records, in which all data is on the host unless it has kernels
 */
record ExecutionFinder(
    InterestingnessTest whole,
    Source source,
    int index,
    ReferenceBuild recorder,
    boolean isOfRounding,
    RecordStore store) {
  /** Each round finds expressions that are no numbers, and records those around them. */
  private static final int MOST_ROUNDS = 3;

  private static final int MOST_INSTANTIATIONS = 3;

  /** A recording is slower than the program, and a driver may run a kernel thousands of times. */
  private static final Duration EXTRA_TIME = Duration.ofSeconds(30);

  /** The execution that goes wrong, with its inputs and the output that shows it. */
  record Found(
      Piece piece, long execution, Map<Integer, Contents> inputs, Optional<Piece.Shown> shown) {}

  Optional<Found> find(Piece first) throws IOException, InterruptedException {
    Optional<Piece> piece = Optional.of(first);
    for (int round = 0; round < MOST_ROUNDS && piece.filter(this::canFail).isPresent(); round++) {
      Optional<RecordStore.Stored> record = record(piece.get());
      if (record.isEmpty()) {
        break;
      }
      List<Map<Integer, Shape>> layouts = new Recording(record.get().bytes()).layouts();
      Optional<Map<Integer, NumberType.Sort>> misfits =
          layouts.stream().map(Recording::misfitsIn).min(comparingInt(Map::size));
      if (misfits.filter(slots -> !slots.isEmpty()).isEmpty()) {
        return drive(piece.get(), record.get(), layouts);
      }
      piece = piece.get().without(misfits.get());
    }
    return Optional.empty();
  }

  private boolean canFail(Piece piece) {
    return piece.isPossible()
        && (!piece.outputs().isEmpty() || !LoneTest.isOfValue(whole.failure()));
  }

  /** The program ends itself once its recording is full, so its status says nothing. */
  private Optional<RecordStore.Stored> record(Piece piece) throws InterruptedException {
    List<String> texts = new ArrayList<>(whole.files().split(source.text()));
    texts.set(index, piece.instrumented());
    String name = whole.files().parts().get(index).name();
    Step compile =
        recorder
            .compile()
            .changingLines(line -> line.contains(name) ? quiet(line, recorder.command()) : line);
    Step run =
        patient(recorder.run())
            .setting(
                Map.of(Recording.BUDGET, Long.toString(store.budget()), "OMP_THREAD_LIMIT", "1"))
            .behind(ShellWords.inShell("\"$@\"; true", "env"));
    return store
        .run(request(whole, whole.files().join(texts), compile, run), Recording.INPUTS)
        .file();
  }

  private Optional<Found> drive(
      Piece piece, RecordStore.Stored record, List<Map<Integer, Shape>> layouts)
      throws IOException, InterruptedException {
    Recording recording = new Recording(record.bytes());
    for (Map<Integer, Shape> layout :
        layouts.stream()
            .filter(it -> Recording.misfitsIn(it).isEmpty())
            .limit(MOST_INSTANTIATIONS)
            .toList()) {
      for (String driver :
          piece.drivers(layout, recording.inputsOf(recording.firstExecution(), List.of()))) {
        Optional<RecordStore.Stored> expected = runDriver(driver, record, true).file();
        if (expected.isEmpty()) {
          break;
        }
        RecordStore.Kept failing = runDriver(driver, record, false);
        Optional<Found> found =
            LoneTest.isOfValue(whole.failure())
                ? wrongValue(piece, recording, failing, expected.get())
                : lastExecution(piece, recording, failing.observed());
        if (found.isPresent()) {
          // A slot that this execution has not used still needs its type.
          layout.forEach(
              (slot, shape) ->
                  found
                      .get()
                      .inputs
                      .putIfAbsent(slot, Contents.zeros(Shape.single(shape.type(), shape.rank()))));
          return found;
        }
      }
    }
    return Optional.empty();
  }

  private RecordStore.Kept runDriver(String driver, RecordStore.Stored record, boolean isReference)
      throws IOException, InterruptedException {
    InterestingnessTest lone = LoneTest.of(whole, index);
    ReferenceBuild good = lone.reference().orElseThrow();
    Command command = isReference ? good.command() : lone.command().orElseThrow();
    Step run = isReference ? good.run() : lone.run().orElseThrow();
    Request request =
        request(
            lone,
            driver,
            Compiler.step(command.plus(Role.NO_WARNINGS)),
            lone.failure().isHang() && !isReference ? run : patient(run));
    return store.run(store.giving(request, Recording.INPUTS, record), Recording.OUTPUTS);
  }

  private Optional<Found> wrongValue(
      Piece piece, Recording recording, RecordStore.Kept failing, RecordStore.Stored expected)
      throws IOException {
    if (failing.file().isEmpty()) {
      return Optional.empty();
    }
    ByteSource got = failing.file().get().bytes();
    double tolerance = recorder.comparison().tolerance();
    Optional<WrongValue> wrong =
        isOfRounding
            ? WrongValue.mostSensitive(got, expected.bytes(), piece.outputs(), tolerance)
            : WrongValue.first(got, expected.bytes(), piece.outputs(), tolerance);
    if (wrong.isEmpty()) {
      return Optional.empty();
    }
    WrongValue value = wrong.get();
    return Optional.of(
        new Found(
            piece,
            value.execution(),
            recording.inputsOf(value.execution(), value.subscripts()),
            Optional.of(new Piece.Shown(value.slot(), value.subscripts(), value.isSubtle()))));
  }

  /**
   * A driver prints the number of each execution before it, so the last is the one that has died.
   */
  private Optional<Found> lastExecution(Piece piece, Recording recording, Observation failing)
      throws IOException {
    Optional<Long> last =
        Streams.findLast(
            failing
                .last()
                .printed()
                .lines()
                .map(String::strip)
                .map(Longs::tryParse)
                .filter(Objects::nonNull));
    if (last.isEmpty() || !whole.judge(failing).reproduces()) {
      return Optional.empty();
    }
    Map<Integer, Contents> inputs = recording.inputsOf(last.get(), List.of());
    // To print an output keeps the optimiser from dropping the code.
    Optional<Piece.Shown> shown =
        piece.outputs().stream()
            .filter(inputs::containsKey)
            .findFirst()
            .map(
                slot ->
                    new Piece.Shown(slot, requireNonNull(inputs.get(slot)).shape().lower(), false));
    return Optional.of(new Found(piece, last.get(), inputs, shown));
  }

  private static List<String> quiet(List<String> line, Command command) {
    return Stream.concat(
            line.stream(), Stream.of(command.dialect().options().spell(Role.NO_WARNINGS)))
        .toList();
  }

  private static Step patient(Step run) {
    return run.within(Step.Limits.of(run.limits().orElseThrow().time().plus(EXTRA_TIME)));
  }

  private static Request request(InterestingnessTest test, String text, Step compile, Step run) {
    return test.expecting(test.failure(), test.timeout().plus(EXTRA_TIME.multipliedBy(2)))
        .request(Source.of(text), List.of(compile, run));
  }
}
