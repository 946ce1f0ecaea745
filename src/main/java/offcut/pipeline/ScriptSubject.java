package offcut.pipeline;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Predicate;
import offcut.core.Refusal;
import offcut.core.Source;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.names.Demands;
import offcut.oracle.Expectation;
import offcut.oracle.Finding;
import offcut.oracle.Reproducer;
import offcut.search.Search;
import offcut.syntax.LineMarkers;
import offcut.toolchain.Language;

/** The C-Reduce contract: a test script that exits with 0 while the file is still interesting. */
public record ScriptSubject(Path test, UsersFiles files, String argument) implements Subject {
  private static final String NOT_CODE = "} ) this line does not compile\n";

  public static ScriptSubject of(String test, List<Path> operands) throws IOException {
    Path path =
        Files.exists(Path.of(test)) ? Path.of(test) : Executables.find(test).orElse(Path.of(test));
    if (!Files.isRegularFile(path)) {
      throw Refusal.badInput(
          "There is no test script " + test + "; to give a compiler command, put -- before it.");
    }
    if (!Files.isExecutable(path)) {
      throw Refusal.badInput("The test " + test + " is not executable; run chmod +x on it.");
    }
    return new ScriptSubject(
        path.toAbsolutePath().normalize(),
        UsersFiles.of(operands),
        UsersFiles.nameOf(operands.get(0)));
  }

  @Override
  public Source read() {
    return LineMarkers.read(files.read());
  }

  @Override
  public String resultName() {
    return Subject.resultNameFor(files.bundle().firstName());
  }

  @Override
  public Confirmed confirm(Source original, Runner runner, Settings settings, Progress progress)
      throws IOException, InterruptedException {

    Reproducer draft =
        new Reproducer(
            files.bundle(),
            settings.inputs().dependencies(),
            List.of(Step.of(List.of(test.toString(), argument))),
            Optional.empty(),
            new Expectation.Succeeds(),
            Optional.empty(),
            settings.firstTimeout());
    Deque<Observation> runs = new ArrayDeque<>();
    Sighting.Look look =
        () -> {
          Observation run = draft.observe(original, runner);
          runs.push(run);
          if (run.wasStopped()) {
            throw Refusal.nothingToReduce("The test does not end within --timeout.");
          }
          Finding finding =
              new Finding(
                  Optional.empty(),
                  Optional.empty(),
                  draft.expecting(draft.expectation(), settings.timeoutAfter(run.time())));
          return run.succeeded()
              ? Optional.of(new Sighting(finding, run.time(), 0))
              : Optional.empty();
        };
    return new Script(
        Sighting.find(
            look,
            Sighting.FOR_A_PROGRAM,
            settings,
            () ->
                "The test exits with status "
                    + runs.element().status()
                    + " in a fresh folder that holds only "
                    + String.join(
                        ", ",
                        files.operands().stream()
                            .map(path -> String.valueOf(path.getFileName()))
                            .toList())
                    + ", where it must exit with 0"
                    + Sighting.lastWords(runs.element())));
  }

  @Override
  public Consumer<Source> keeper() {
    return files::write;
  }

  @Override
  public void backUp() {
    files.backUp();
  }

  @Override
  public void backUpEdits(Predicate<Source> isOffcuts) {
    if (files.operands().stream().allMatch(Files::exists) && !isOffcuts.test(read())) {
      backUp();
    }
  }

  private record Script(Sighting sighting) implements Confirmed {
    @Override
    public Finding finding() {
      return sighting.finding();
    }

    @Override
    public Demands isolate(Workshop shop) throws InterruptedException {
      Search search = shop.search();
      Reproducer reproducer = finding().reproducer();
      Source broken = Source.of(NOT_CODE + search.best().text());
      OptionalInt accepted = search.tester().firstOf("probe", List.of(Source.of(""), broken));
      if (accepted.orElse(1) == 0) {
        throw Refusal.nothingToReduce(
            "The test accepts an empty "
                + reproducer.fileName()
                + " too, so it does not depend on the file; it must read it from the folder that it runs in.");
      }
      return new Demands(
          Language.ofFile(reproducer.fileName()).orElse(Language.CPP) == Language.CPP,
          accepted.isEmpty(),
          false);
    }
  }
}
