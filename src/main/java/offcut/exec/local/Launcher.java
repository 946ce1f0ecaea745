package offcut.exec.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.exec.Folders;
import offcut.exec.Outcome;
import offcut.exec.Outcome.Ending;
import offcut.exec.Step;

/**
 * A command that goes before a step, such as {@code srun} or {@code ssh HOST}. The step runs in a
 * script that says how it ended, so that a failure of the launcher is never taken for the step's.
 *
 * @param onlyRuns whether compiles are left to this machine
 */
public record Launcher(List<String> command, boolean onlyRuns) {
  private static final String BEGIN = "offcut: the step begins\n";
  private static final Pattern END = Pattern.compile("\\noffcut: the step ended with (\\d+)\\n");
  private static final int TIMED_OUT = 124;

  /** The shell's own stderr is dropped, since its report of a signal is not the step's output. */
  private static final String SCRIPT =
      """
      cd %s || exit
      echo '%s' >&2
      exec 3>&2 2>/dev/null
      (exec %s </dev/null %s)
      printf '\\noffcut: the step ended with %%s\\n' $? >&3
      """;

  boolean appliesTo(Step step) {
    return !onlyRuns || step.isOfRun();
  }

  /** A launcher may drop the folder and environment, and time in its queue must not count. */
  Step wrap(Step step, WorkFolder folder, Map<String, String> environment, Duration timeout)
      throws IOException {
    Duration limit = step.limits().map(Step.Limits::time).orElse(timeout);
    List<String> words = new ArrayList<>(List.of("env"));
    environment.forEach((name, value) -> words.add(name + "=" + value));
    words.addAll(List.of("timeout", "-k", "1", "" + Math.max(1, limit.toMillis()) / 1000.0));
    words.addAll(step.arguments());
    String work = ShellWords.quote(folder.work().toString());
    String streams = step.isProgram() ? "2>&3" : "2>&3 >&3";
    String script = SCRIPT.formatted(work, BEGIN.strip(), ShellWords.join(words), streams);
    Path file = folder.temporary().resolve("step.sh");
    Folders.write(file, script.getBytes(UTF_8));
    List<String> launch = new ArrayList<>(command);
    launch.addAll(List.of("sh", file.toString()));
    return new Step(List.of(), launch, Map.of(), Optional.empty(), step.role(), Optional.empty());
  }

  /** The outcome of the step itself, without what the launcher said before and after it. */
  Outcome unwrap(Step step, Outcome launched) throws IOException {
    String said = launched.said();
    int begin = said.indexOf(BEGIN);
    Matcher end = END.matcher(said);
    if (begin < 0 || !end.find(begin + BEGIN.length())) {
      Optional<String> lastLine = Streams.findLast(Text.decode(said.replace(BEGIN, "")).lines());
      String ended = "The launcher " + command.get(0) + " ended with status " + launched.status();
      throw new IOException(ended + " and no result" + lastLine.map(": "::concat).orElse(""));
    }
    int status = Integer.parseInt(end.group(1));
    Ending stopped = step.limits().isPresent() ? Ending.TIME_LIMIT : Ending.TIMEOUT;
    Ending ending = status == TIMED_OUT ? stopped : Ending.ITSELF;
    String output =
        said.substring(begin + BEGIN.length(), end.start())
            .replace("timeout: the monitored command dumped core\n", "");
    return new Outcome(ending, status, launched.printed(), output, launched.time(), 0);
  }
}
