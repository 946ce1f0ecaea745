package offcut.pipeline;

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
import offcut.exec.Folders;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.oracle.Finding;
import offcut.report.ReproScript;
import offcut.store.AtomicFiles;
import offcut.store.OutputFolder;
import offcut.store.ResultFiles;
import offcut.toolchain.Failure;

/** Watches the tests for crashes other than the one being reduced, and keeps one input for each. */
final class OtherCrashes implements Runner {
  private static final String SIGNATURE = "signature.txt";
  private static final int MOST = 20;

  private final Workshop shop;
  private final Finding finding;
  private final Map<String, Integer> smallest = new HashMap<>();

  OtherCrashes(Workshop shop) {
    this.shop = shop;
    finding = shop.findings().users();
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
  public Observation run(Request request) throws IOException, InterruptedException {
    Observation observed = shop.runner().run(request);
    Optional<String> signature = otherCrashIn(observed);
    if (signature.isEmpty()) {
      return observed;
    }
    Source input = finding.reproducer().sourceOf(request);
    if (isWorthKeeping(signature.get(), input)) {
      // The test may have been a shortcut's or a reference's, so the user's command has the say.
      otherCrashIn(finding.reproducer().observe(input, shop.runner()))
          .ifPresent(confirmed -> keep(confirmed, input));
    }
    return observed;
  }

  private Optional<String> otherCrashIn(Observation observed) {
    if (finding.command().isEmpty()
        || observed.succeeded()
        || !Failure.showsCrash(observed.last().said())
        || finding.reproducer().expectation().isMetBy(observed)) {
      return Optional.empty();
    }
    return Optional.of(Failure.of(observed.output(), observed.status()))
        .filter(failure -> failure.isTelling() && !failure.signature().equals(finding.signature()))
        .map(Failure::signature);
  }

  private synchronized boolean isWorthKeeping(String signature, Source input) {
    int size = input.text().length();
    if (smallest.containsKey(signature)
        ? size > smallest.getOrDefault(signature, 0) / 2
        : smallest.size() >= MOST) {
      return false;
    }
    smallest.put(signature, size);
    return true;
  }

  private synchronized void keep(String signature, Source input) {
    String words = signature.replaceAll("[^A-Za-z\\d]+", "-").replaceFirst("^-", "");
    String hash = Hashing.sha256().hashString(signature, UTF_8).toString().substring(0, 6);
    Path folder =
        shop.journal()
            .folder()
            .file(OutputFolder.OTHERS)
            .resolve(Ascii.truncate(words, 40, "") + "-" + hash);
    String name = shop.journal().manifest().resultName().replaceFirst("^reduced", "input");
    new ResultFiles(folder, name, finding.reproducer().files()).write(input);
    AtomicFiles.writeScript(
        folder.resolve(OutputFolder.SCRIPT),
        ReproScript.ofOtherCrash(finding, name, shop.settings().environment()));
    AtomicFiles.write(folder.resolve(SIGNATURE), signature + "\n");
  }
}
