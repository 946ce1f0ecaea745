package offcut.exec;

import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import offcut.core.Source;

/**
 * A test as a value: steps to run in a fresh folder, in order, until one of them fails.
 *
 * @param files the text of each file to put there, by relative name, one char for each byte
 * @param copies the absolute path of each file or folder to copy there, by relative name
 * @param timeout for each step
 * @param wanted a glob; the first file that it matches is brought back
 * @param store a folder of offcut's own in which its tools may leave files
 */
public record Request(
    Map<String, String> files,
    Map<String, String> copies,
    List<Step> steps,
    Duration timeout,
    Optional<String> wanted,
    Programs programs,
    Optional<HiddenFolder> hidden,
    Optional<String> store) {
  /**
   * How its programs are run.
   *
   * @param useGpu whether those that are not kept on the host wait for a turn on a GPU
   * @param areSteady whether the same code always does the same, and so need not be run twice
   */
  public record Programs(boolean useGpu, boolean areSteady) {
    static final Programs PLAIN = new Programs(false, false);
  }

  public Request(
      Map<String, String> files,
      Map<String, String> copies,
      List<Step> steps,
      Duration timeout,
      Optional<String> wanted) {
    this(files, copies, steps, timeout, wanted, Programs.PLAIN, Optional.empty(), Optional.empty());
  }

  public Request(String name, Source source, List<Step> steps, Duration timeout) {
    this(Map.of(name, source.text()), Map.of(), steps, timeout, Optional.empty());
  }

  public Request running(Map<String, String> otherFiles, List<Step> otherSteps) {
    return new Request(otherFiles, copies, otherSteps, timeout, wanted, programs, hidden, store);
  }

  public Request withSteps(UnaryOperator<Step> change) {
    return running(files, steps.stream().map(change).toList());
  }

  public Request with(Programs others) {
    return new Request(files, copies, steps, timeout, wanted, others, hidden, store);
  }

  public Request hiding(HiddenFolder folder) {
    return new Request(files, copies, steps, timeout, wanted, programs, Optional.of(folder), store);
  }

  public Request withFile(String name, String text) {
    Map<String, String> all = new LinkedHashMap<>(files);
    all.put(name, text);
    return running(all, steps);
  }

  public Request withCopy(String name, Path file) {
    Map<String, String> all = new LinkedHashMap<>(copies);
    all.put(name, file.toString());
    return new Request(files, all, steps, timeout, wanted, programs, hidden, store);
  }

  public Request wanting(String name) {
    return new Request(files, copies, steps, timeout, Optional.of(name), programs, hidden, store);
  }

  public Request storingIn(Path folder) {
    return new Request(
        files, copies, steps, timeout, wanted, programs, hidden, Optional.of(folder.toString()));
  }
}
