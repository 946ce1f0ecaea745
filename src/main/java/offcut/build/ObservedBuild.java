package offcut.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.OffcutException;
import offcut.core.Text;
import offcut.exec.local.HostCompiler;
import offcut.exec.local.LocalSite;

/**
 * One run of the user's build command, and the compilers and archivers that it started.
 *
 * @param failed those that did not exit with 0, in the order of their starts
 */
record ObservedBuild(int status, List<BuildCommand> commands, List<BuildCommand> failed) {
  private static final String NO_PARENT = "0".repeat(20);

  /** Runs it here, in the user's own environment. Its output goes to standard error. */
  static ObservedBuild run(List<String> words, Path scratch)
      throws IOException, InterruptedException {
    Path log = Files.createFile(scratch.resolve("log"));
    ProcessBuilder build =
        new ProcessBuilder(
                Stream.concat(Stream.of("sh", "-c", "exec \"$@\" >&2", "sh"), words.stream())
                    .toList())
            .inheritIO();
    Map<String, String> environment = build.environment();
    Optional.ofNullable(environment.remove(LocalSite.USERS_LOCALE))
        .ifPresent(locale -> environment.put("LC_ALL", locale));
    environment.merge(
        "LD_PRELOAD", compileObserver(scratch).toString(), (users, ours) -> users + ":" + ours);
    // A program with the address sanitizer that the build runs would refuse any preloaded library.
    environment.merge(
        "ASAN_OPTIONS", "verify_asan_link_order=0", (users, ours) -> users + ":" + ours);
    environment.putAll(Map.of("OFFCUT_LOG", log.toString(), "OFFCUT_PARENT", NO_PARENT));
    int status = build.start().waitFor();
    return read(
        status, Splitter.on('\0').split(new String(Files.readAllBytes(log), UTF_8)).iterator());
  }

  private static Path compileObserver(Path scratch) throws IOException, InterruptedException {
    Path source =
        Files.writeString(
            scratch.resolve("observe.c"), Text.resource(ObservedBuild.class, "observe.c"));
    Path library = scratch.resolve("observe.so");
    OffcutException.require(
        !library.toString().matches("(?s).*[\\s:].*"),
        "To watch a build, TMPDIR must have no blank or colon in it.");
    OffcutException.require(
        HostCompiler.build(source, library, "-shared", "-fPIC", "-O1"),
        "To watch a build, offcut needs a working gcc, cc or clang on PATH. Or give it the failing command itself.");
    return library;
  }

  private static ObservedBuild read(int status, Iterator<String> fields) {
    Map<String, BuildCommand> outermost = new LinkedHashMap<>();
    Set<String> inCompiler = new HashSet<>();
    Set<String> succeeded = new HashSet<>();
    for (String kind = fields.next();
        kind.equals("start") || kind.equals("exit");
        kind = fields.next()) {
      String id = fields.next();
      if (kind.equals("exit")) {
        if (fields.next().equals("0")) {
          succeeded.add(id);
        }
        continue;
      }
      String parent = fields.next();
      Path folder = Path.of(fields.next());
      BuildCommand command =
          new BuildCommand(
              ImmutableList.copyOf(Iterators.limit(fields, Integer.parseInt(fields.next()))),
              folder);
      boolean isTool =
          !command.words().isEmpty()
              && (command.runsCompiler() || Link.isArchiver(command.words().get(0)));
      if (isTool && !inCompiler.contains(parent)) {
        outermost.put(id, command);
      }
      if (isTool || inCompiler.contains(parent)) {
        inCompiler.add(id);
      }
    }
    // A process that is killed, or that hands over to another program, logs no exit.
    return new ObservedBuild(
        status,
        List.copyOf(outermost.values()),
        List.copyOf(Maps.filterKeys(outermost, id -> !succeeded.contains(id)).values()));
  }
}
