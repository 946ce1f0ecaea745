package offcut.experiment;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import offcut.core.Markdown;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.exec.Request;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Role;
import offcut.toolchain.message.Signature;

/** The stack of a program that dies of a signal on the host, if gdb is installed. */
public final class DebuggerBacktrace implements Experiment {
  private static final int MOST_FRAMES = 12;
  private static final Duration LIMIT = Duration.ofSeconds(20);

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    InterestingnessTest test = investigation.reduced().test();
    boolean dies =
        test.failure().signature() instanceof Signature.Abort abort && !abort.signal().isEmpty();
    if (!dies
        || !test.runsProgram()
        || Executables.find("gdb").isEmpty()
        || !investigation.budget().allows("a backtrace")) {
      return Result.NOTHING;
    }
    Step run = test.run().orElseThrow();
    List<String> line =
        new ArrayList<>(
            List.of(
                "gdb",
                "-batch",
                "-nx",
                "-iex",
                "set debuginfod enabled off",
                "-ex",
                "run",
                "-ex",
                "bt " + MOST_FRAMES,
                "--args"));
    line.addAll(run.arguments());
    Step compile = Compiler.step(investigation.reduced().command().plus(Role.DEBUG));
    Request request =
        test.request(
            investigation.reduced().source(),
            List.of(compile, run.running(line).within(Step.Limits.of(LIMIT))));
    String output =
        Text.decode(investigation.variants().runner().run(request).last().printed())
            .replace(test.fileName(), investigation.reduced().name());
    String frames =
        output
            .lines()
            .filter(frame -> frame.matches("#\\d+ .*"))
            .map(frame -> Ascii.truncate(frame.replaceFirst("0x\\p{XDigit}+ in ", ""), 200, "..."))
            .collect(joining("\n"));
    return frames.isEmpty()
        ? Result.NOTHING
        : new Result(List.of("## Backtrace", Markdown.block("text", frames)), Map.of());
  }
}
