package offcut.pipeline;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Predicate;
import offcut.core.Refusal;
import offcut.core.Source;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.names.Demands;
import offcut.oracle.Expectation;
import offcut.oracle.Reproducer;
import offcut.search.Search;
import offcut.store.InPlaceFile;
import offcut.toolchain.Language;

/** The C-Reduce contract: a test script that exits with 0 while the file is still interesting. */
public record ScriptSubject(Path test, Path file) implements Subject {
  private static final String NOT_CODE = "} ) this line does not compile\n";

  public static ScriptSubject of(String test, Path file) {
    Path path =
        Files.exists(Path.of(test)) ? Path.of(test) : Executables.find(test).orElse(Path.of(test));
    if (!Files.isRegularFile(path)) {
      throw Refusal.badInput(
          "There is no test script " + test + "; to give a compiler command, put -- before it.");
    }
    if (!Files.isExecutable(path)) {
      throw Refusal.badInput("The test " + test + " is not executable; run chmod +x on it.");
    }
    return new ScriptSubject(path.toAbsolutePath().normalize(), file);
  }

  @Override
  public Confirmed confirm(Source original, Runner runner, Settings settings)
      throws IOException, InterruptedException {
    if (settings.match().isPresent()) {
      throw Refusal.badInput(
          "--match needs a compiler command after --; a test script decides by its exit status.");
    }
    String name = relativeName();
    List<Step> steps = List.of(Step.of(List.of(test.toString(), name)));
    Observation first = runner.run(new Request(name, original, steps, settings.firstTimeout()));
    if (!first.succeeded()) {
      throw Refusal.nothingToReduce(
          "The test "
              + (first.timedOut() ? "runs out of time" : "exits with status " + first.status())
              + " in a fresh folder that holds only "
              + name
              + ", where it must exit with 0.");
    }
    return new Script(
        new Reproducer(
            name, steps, new Expectation.Succeeds(), settings.timeoutAfter(first.time())));
  }

  @Override
  public String testedName(String resultName) {
    return relativeName();
  }

  @Override
  public Consumer<Source> keeper() {
    return InPlaceFile.backUp(file)::save;
  }

  private String relativeName() {
    Path name = file.normalize();
    return String.valueOf(name.isAbsolute() || name.startsWith("..") ? name.getFileName() : name);
  }

  private record Script(Reproducer reproducer) implements Confirmed {
    @Override
    public List<String> command(String resultName) {
      return reproducer.steps().get(0).arguments();
    }

    @Override
    public Demands isolate(Search search, Predicate<Source> admissible, Progress progress)
        throws InterruptedException {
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

    @Override
    public List<Reproducer> shortcuts() {
      return List.of();
    }
  }
}
