package offcut.exec.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import offcut.exec.Folders;

/**
 * What the sandbox's scripts have seen of a test's steps. They append records to a file in the
 * test's temporary folder, and {@code confine.pl} lists the forms of those.
 */
public record SandboxReport(List<String> records) {
  static Path fileIn(Path temporary) {
    return temporary.resolve(".offcut-report");
  }

  public static SandboxReport in(Path temporary) throws IOException {
    Path file = fileIn(temporary);
    String text = Files.isRegularFile(file) ? new String(Folders.read(file), UTF_8) : "";
    return new SandboxReport(Splitter.on('\0').splitToList(text));
  }

  /** Whether the steps' calls could be seen at all. */
  boolean wasWatched() {
    return records.contains("watching");
  }

  /** Whether the system would not execute a step's program. */
  public boolean didNotStart() {
    return records.contains("unstarted");
  }

  /** Why the sandbox could not be set up, if it could not. */
  public Optional<String> fault() {
    return after("broken ").stream().findFirst();
  }

  /** The folders of which the steps have changed a private copy. */
  Set<String> copied() {
    return after("private ");
  }

  /** The folders that they were denied, for lack of a private copy. */
  public Set<String> denied() {
    return after("denied ");
  }

  /** What a run must have private copies of, so that it is denied nothing. */
  public Set<String> wanted() {
    return Sets.union(denied(), after("foreign "));
  }

  private Set<String> after(String prefix) {
    Set<String> rests = new TreeSet<>();
    records.stream()
        .filter(entry -> entry.startsWith(prefix))
        .forEach(entry -> rests.add(entry.substring(prefix.length())));
    return rests;
  }

  /** Whether the steps have written nowhere but in their own folders. */
  public boolean isTidy() {
    return copied().isEmpty() && denied().isEmpty();
  }
}
