package offcut.input;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.OffcutException;
import offcut.core.Source;
import offcut.detect.FailureClassifier;
import offcut.detect.TestOptions;
import offcut.exec.Folders;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.lang.LanguageTable;
import offcut.lang.api.Language;
import offcut.oracle.InterestingnessTest;
import offcut.store.SourceFiles;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.family.CrashDump;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.Signature;

/**
 * A compiler's crash dump, loose or in a zip file.
 *
 * @param compiler what to run in place of the compiler that it names
 */
public record DumpInput(Path file, Optional<String> compiler) implements Input {
  @Override
  public InterestingnessTest draft(TestOptions options) {
    return FailureClassifier.draft(dump().replays().get(0), options);
  }

  @Override
  public String read() {
    return dump().text();
  }

  @Override
  public Bundle bundle() {
    return Bundle.of(List.of(dump().replays().get(0).fileName()));
  }

  /** This does not read the dump, which may be gone when a run is resumed. */
  @Override
  public Language language() {
    return LanguageTable.forFile("input.c");
  }

  /** Prefers a driver's command, which a report can vary, if it fails as the dumped job does. */
  @Override
  public List<Command> commands(Source original, Runner runner, Duration timeout)
      throws InterruptedException {
    CrashDump dump = dump();
    Optional<Signature> ofJob = Optional.empty();
    if (dump.job().isPresent()) {
      Observation job = run(dump.job().get(), original, runner, timeout);
      ofJob = crashed(job) ? Optional.of(Diagnosis.of(job).signature()) : Optional.empty();
    }
    List<Observation> tried = new ArrayList<>();
    for (Command replay : dump.replays()) {
      Observation observed = run(replay, original, runner, timeout);
      boolean toolFailed =
          dump.toolFailure().filter(it -> it.matcher(observed.output()).find()).isPresent();
      if (toolFailed
          || ofJob.map(Diagnosis.of(observed).signature()::equals).orElse(crashed(observed))) {
        return List.of(replay);
      }
      tried.add(observed);
    }
    if (ofJob.isEmpty()) {
      String another = "; try another version with --compiler.";
      String advice = tried.get(0).succeeded() ? another : Diagnostics.quoteCause(tried.get(0));
      throw OffcutException.nothingToReduce(
          "The dump does not crash " + dump.replays().get(0).program() + advice);
    }
    return List.of(dump.job().orElseThrow());
  }

  private static Observation run(Command command, Source source, Runner runner, Duration timeout)
      throws InterruptedException {
    List<Step> steps = List.of(Compiler.step(command));
    return runner.run(new Request(command.fileName(), source, steps, timeout));
  }

  private static boolean crashed(Observation observed) {
    return !observed.succeeded() && FamilyTable.showsCrash(observed.output());
  }

  private CrashDump dump() {
    if (!SourceFiles.read(file).startsWith("PK\3\4")) {
      return dumpAmong(List.of(file));
    }
    try (FileSystem zip = FileSystems.newFileSystem(file)) {
      return dumpAmong(Folders.filesUnder(zip.getPath("/")));
    } catch (IOException | ProviderNotFoundException failure) {
      throw OffcutException.badInput(
          "Cannot read " + file + ": " + OffcutException.causeOf(failure) + ".");
    }
  }

  private CrashDump dumpAmong(List<Path> files) {
    for (Path path : files) {
      Path folder = requireNonNull(file.getParent());
      String name = String.valueOf(path.getFileName());
      CrashDump.File part =
          new CrashDump.File(
              name, SourceFiles.read(path), form -> beside(path, form), compiler, folder);
      Optional<CrashDump> dump = FamilyTable.readDump(part);
      if (dump.isPresent()) {
        return dump.get();
      }
    }
    String advice =
        "Give a compiler command after --, or a test script and a file (see offcut --help).";
    throw OffcutException.badInput(file + " is no crash dump that offcut knows. " + advice);
  }

  /**
   * Trackers make reporters add .txt to a name. A temporary folder may hold the files of several
   * crashes, so the one that was written closest in time is taken.
   */
  private static Optional<String> beside(Path path, String form) {
    Pattern names = Pattern.compile("(?:" + form + ")(\\.txt)?");
    try (Stream<Path> siblings = Files.list(requireNonNull(path.getParent()))) {
      return siblings
          .filter(other -> names.matcher(String.valueOf(other.getFileName())).matches())
          .filter(Files::isRegularFile)
          .sorted()
          .min(comparing(other -> Duration.between(modified(path), modified(other)).abs()))
          .map(SourceFiles::read);
    } catch (IOException failure) {
      throw OffcutException.badInput("Cannot list the files beside " + path, failure);
    }
  }

  private static Instant modified(Path path) {
    try {
      return Files.getLastModifiedTime(path).toInstant();
    } catch (IOException failure) {
      throw OffcutException.badInput("Cannot read " + path, failure);
    }
  }
}
