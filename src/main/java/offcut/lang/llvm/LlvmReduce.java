package offcut.lang.llvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.collect.Queues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import offcut.core.OffcutException;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Folders;
import offcut.exec.ParallelExecutor;
import offcut.search.Search;

/**
 * Runs {@code llvm-reduce} with a test script that only asks offcut. So its candidates are judged,
 * counted, placed and saved like any other, and a run that is stopped goes on from the best of
 * them.
 */
record LlvmReduce(String tool, Search search) {
  private static final String PASS = "llvm-reduce";
  private static final String END = "";

  /** Names the candidate on descriptor 3, and waits for the verdict in a pipe of its own. */
  private static final String TEST =
      "#!/bin/sh\nmkfifo verdict-$$ && exec 4<>verdict-$$ || exit\necho \"$$ $1\" >&3\nread -r status <&4\nrm verdict-$$\nexit \"$status\"\n";

  /**
   * llvm-reduce 13 has no -j. Its tests wait for ever once offcut is gone, so the end of the input
   * ends them all.
   */
  private static final String START =
      "exec 3>&1 5<&0; \"$1\" --help-hidden | grep -q '^ *-j' && jobs=-j=$2; (cat <&5 >/dev/null; kill -KILL 0) 3>&- >/dev/null & "
          + "\"$1\" $jobs --test=./test.sh -o smallest.ll input.ll >/dev/null 2>&1";

  /** How long to wait for its other threads' candidates, so that they are tested side by side. */
  private static final long GATHER_MILLIS = 5;

  void run() throws InterruptedException {
    try {
      Path folder =
          Files.createTempDirectory(
              Path.of(System.getenv().getOrDefault("TMPDIR", "/tmp")), "offcut-ir-");
      try {
        runIn(folder);
      } finally {
        Folders.delete(folder);
      }
    } catch (IOException failure) {
      throw OffcutException.fault("Cannot run " + tool, failure);
    }
  }

  private void runIn(Path folder) throws IOException, InterruptedException {
    Folders.write(folder.resolve("input.ll"), search.best().bytes());
    Files.writeString(folder.resolve("test.sh"), TEST).toFile().setExecutable(true);
    ProcessBuilder builder =
        new ProcessBuilder(
                "setsid", "sh", "-c", START, "sh", tool, Integer.toString(search.tester().jobs()))
            .directory(folder.toFile());
    builder
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .environment()
        .put("TMPDIR", folder.toString());
    Process process = builder.start();
    BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    ParallelExecutor.READERS.execute(
        () -> {
          try {
            process.inputReader(UTF_8).lines().forEach(requests::add);
          } finally {
            requests.add(END);
          }
        });
    try {
      for (List<String> asked = gather(requests); !asked.contains(END); asked = gather(requests)) {
        answer(asked, folder);
      }
    } finally {
      process.getOutputStream().close();
    }
  }

  private List<String> gather(BlockingQueue<String> requests) throws InterruptedException {
    List<String> asked = Lists.newArrayList(requests.take());
    Queues.drain(requests, asked, search.tester().jobs() - 1, Duration.ofMillis(GATHER_MILLIS));
    return asked;
  }

  private void answer(List<String> asked, Path folder) throws IOException, InterruptedException {
    List<Source> candidates = new ArrayList<>();
    for (String request : asked) {
      candidates.add(
          Source.of(
              new String(
                  Folders.read(folder.resolve(request.substring(request.indexOf(' ') + 1))),
                  ISO_8859_1)));
    }
    List<Verdict> verdicts = search.keepSmallest(PASS, candidates);
    for (int i = 0; i < asked.size(); i++) {
      Folders.write(
          folder.resolve("verdict-" + asked.get(i).substring(0, asked.get(i).indexOf(' '))),
          (verdicts.get(i).reproduces() ? "0\n" : "1\n").getBytes(UTF_8));
    }
  }
}
