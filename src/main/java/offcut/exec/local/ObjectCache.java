package offcut.exec.local;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Sets;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.math.IntMath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import offcut.exec.Folders;
import offcut.exec.HiddenFolder;
import offcut.exec.Outcome;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Request;
import offcut.exec.Step;

/**
 * Keeps what the earlier command lines of a step have made, since an edit seldom touches more than
 * one source of a link. A line runs again only if a file that it may read has changed: one that it
 * names, one that those name, or a by-product of an earlier line, such as a Fortran module.
 */
final class ObjectCache {
  private static final long MOST_BYTES = 256L << 20;

  private record Key(
      List<String> line,
      Map<String, String> environment,
      Optional<HiddenFolder> hidden,
      HashCode inputs) {}

  private record Made(
      Outcome outcome, Map<String, ByteSource> files, Set<String> programs, int bytes) {}

  private final Cache<Key, Made> made =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MOST_BYTES)
          .weigher((Key key, Made all) -> all.bytes)
          .build();

  /** Runs one of a step's earlier lines in a folder, or puts there what it made the last time. */
  Outcome run(
      List<String> line, Step step, Request request, Path folder, Task<Step, Outcome> runner)
      throws IOException, InterruptedException {
    Key key =
        new Key(line, step.environment(), request.hidden(), inputsOf(line, step, request, folder));
    Made known = made.getIfPresent(key);
    if (known != null) {
      for (Map.Entry<String, ByteSource> file : known.files.entrySet()) {
        Folders.write(folder.resolve(file.getKey()), file.getValue().read());
      }
      known.programs.forEach(name -> folder.resolve(name).toFile().setExecutable(true));
      return known.outcome;
    }
    Map<String, FileTime> before = filesIn(folder);
    Outcome outcome = runner.on(step.running(line));
    if (outcome.succeeded()) {
      Map<String, ByteSource> files = new HashMap<>();
      int bytes = outcome.output().length();
      for (Map.Entry<String, FileTime> file : filesIn(folder).entrySet()) {
        if (!file.getValue().equals(before.get(file.getKey()))) {
          byte[] content = Folders.read(folder.resolve(file.getKey()));
          files.put(file.getKey(), ByteSource.wrap(content));
          bytes = IntMath.saturatedAdd(bytes, content.length);
        }
      }
      Set<String> programs =
          Set.copyOf(Sets.filter(files.keySet(), name -> Files.isExecutable(folder.resolve(name))));
      made.put(key, new Made(outcome, files, programs, bytes));
    }
    return outcome;
  }

  private static HashCode inputsOf(List<String> line, Step step, Request request, Path folder)
      throws IOException {
    String named =
        line.stream().map(word -> request.files().getOrDefault(word, "")).collect(joining());
    Set<String> ofSomeLine = step.lines().stream().flatMap(List::stream).collect(toImmutableSet());
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (String name : new TreeSet<>(Folders.namesIn(folder))) {
      boolean mayBeRead =
          line.contains(name)
              || (request.files().containsKey(name)
                  ? named.contains(name + '"')
                  : !ofSomeLine.contains(name));
      if (mayBeRead
          && !request.copies().containsKey(name)
          && Files.isRegularFile(folder.resolve(name))) {
        byte[] content = Folders.read(folder.resolve(name));
        hasher.putUnencodedChars(name).putInt(content.length).putBytes(content);
      }
    }
    return hasher.hash();
  }

  private static Map<String, FileTime> filesIn(Path folder) throws IOException {
    Map<String, FileTime> files = new HashMap<>();
    for (String name : Folders.namesIn(folder)) {
      if (Files.isRegularFile(folder.resolve(name))) {
        files.put(name, Files.getLastModifiedTime(folder.resolve(name)));
      }
    }
    return files;
  }
}
