package offcut.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import offcut.core.Source;
import offcut.detect.kind.TestScript;
import offcut.exec.Folders;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.oracle.InterestingnessTest;
import offcut.store.AtomicFiles;
import offcut.store.OutputFolder;
import offcut.store.ReproScript;
import offcut.store.ResultFiles;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.message.Signature;

/** Watches the tests for crashes other than the one being reduced, and keeps one input for each. */
final class OtherCrashes implements Runner {
  private static final String SIGNATURE = "signature.txt";
  private static final int MOST = 20;

  private final Runner runner;
  private final InterestingnessTest test;
  private final SessionStore store;
  private final Map<Signature, Integer> smallest = new HashMap<>();

  OtherCrashes(Runner runner, InterestingnessTest test, SessionStore store) {
    this.runner = runner;
    this.test = test;
    this.store = store;
  }

  /** The signature of each crash that an output folder holds, by that crash's folder. */
  static Map<Path, String> in(OutputFolder folder) throws IOException {
    Map<Path, String> crashes = new TreeMap<>();
    Path others = folder.file(OutputFolder.OTHERS);
    for (Path file : Files.isDirectory(others) ? Folders.filesUnder(others) : List.<Path>of()) {
      if (file.endsWith(SIGNATURE)) {
        crashes.put(requireNonNull(file.getParent()), Files.readString(file).strip());
      }
    }
    return crashes;
  }

  @Override
  public Optional<Path> scratchFolder() {
    return runner.scratchFolder();
  }

  @Override
  public Observation run(Request request) throws InterruptedException {
    Observation observed = runner.run(request);
    Optional<Signature> signature = otherCrashIn(observed);
    if (signature.isPresent()) {
      Source input = Source.of(test.files().textOf(request.files()));
      // The test may have been a shortcut's or a reference's, so the user's command decides.
      if (isWorthKeeping(signature.get(), input)) {
        otherCrashIn(test.observe(input, runner)).ifPresent(again -> keep(again.text(), input));
      }
    }
    return observed;
  }

  private Optional<Signature> otherCrashIn(Observation observed) {
    if (test.command().isEmpty()
        || observed.succeeded()
        || !FamilyTable.showsCrash(observed.last().said())
        || test.failure().isShownBy(observed)) {
      return Optional.empty();
    }
    Diagnosis seen = Diagnosis.of(observed);
    boolean isOther = seen.isSpecific() && !seen.signature().equals(test.failure().signature());
    return isOther ? Optional.of(seen.signature()) : Optional.empty();
  }

  /** A crash is kept if it is new, or if its input is at most half the size of the last. */
  private synchronized boolean isWorthKeeping(Signature signature, Source input) {
    int size = input.text().length();
    Integer last = smallest.get(signature);
    boolean isKept = last == null ? smallest.size() < MOST : size <= last / 2;
    if (isKept) {
      smallest.put(signature, size);
    }
    return isKept;
  }

  private synchronized void keep(String signature, Source input) {
    String words = signature.replaceAll("[^A-Za-z\\d]+", "-").replaceFirst("^-", "");
    String hash = Hashing.sha256().hashString(signature, UTF_8).toString().substring(0, 6);
    Path others = store.folder.file(OutputFolder.OTHERS);
    Path folder = others.resolve(Ascii.truncate(words, 40, "") + "-" + hash);
    String name = store.manifest().resultName().replaceFirst("^reduced", "input");
    new ResultFiles(folder, name, test.files()).write(input);
    // The script only runs the steps, with no reference to compare and no hang to wait for.
    InterestingnessTest plain = test.expecting(TestScript.SUCCESS, test.timeout());
    String script = ReproScript.of(plain, name, store.neededVariables(), "../../");
    AtomicFiles.writeScript(folder.resolve(OutputFolder.SCRIPT), script);
    AtomicFiles.write(folder.resolve(SIGNATURE), signature + "\n");
  }
}
