package offcut.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.store.AtomicFiles;

/** What C-Reduce's flags ask to be shown or kept on the way. */
final class Onlookers {
  private static final int MOST_KEPT = 100;
  private static final int MOST_LINES = 40;

  private Onlookers() {}

  /** Keeps the candidates on which the test exits with the status of {@code --also-interesting}. */
  static Runner keepingAlsoInteresting(Workshop shop, Runner runner) {
    Path folder = shop.journal().folder().file("also-interesting");
    AtomicInteger count =
        new AtomicInteger(Objects.requireNonNullElse(folder.toFile().list(), new String[0]).length);
    return shop.settings()
        .extras()
        .alsoInteresting()
        .<Runner>map(
            status ->
                request -> {
                  Observation observed = runner.run(request);
                  int number =
                      observed.status() == status && !observed.wasStopped()
                          ? count.incrementAndGet()
                          : 0;
                  if (number > 0 && number <= MOST_KEPT) {
                    request
                        .files()
                        .forEach(
                            (name, text) ->
                                AtomicFiles.write(
                                    folder.resolve(Integer.toString(number)).resolve(name),
                                    text.getBytes(ISO_8859_1)));
                  }
                  return observed;
                })
        .orElse(runner);
  }

  /** The lines from the first change to the last, for {@code --print-diff}. */
  static String difference(Source before, Source after) {
    List<String> old = Text.decode(before.text()).lines().toList();
    List<String> now = Text.decode(after.text()).lines().toList();
    int head = 0;
    while (head < Math.min(old.size(), now.size()) && old.get(head).equals(now.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < Math.min(old.size(), now.size())
        && old.get(old.size() - 1 - tail).equals(now.get(now.size() - 1 - tail))) {
      tail++;
    }
    return Streams.concat(
            Stream.of("@@ line " + (head + 1)),
            old.subList(head, old.size() - tail).stream().limit(MOST_LINES).map(line -> "-" + line),
            now.subList(head, now.size() - tail).stream().limit(MOST_LINES).map(line -> "+" + line))
        .collect(joining("\n"));
  }
}
