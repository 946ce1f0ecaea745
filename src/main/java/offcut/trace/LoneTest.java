package offcut.trace;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.ShellWords;
import offcut.detect.kind.FailureKindTable;
import offcut.exec.Step;
import offcut.oracle.Failure;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.OutputComparison;
import offcut.oracle.ReferenceBuild;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Steps;
import offcut.toolchain.message.Signature;

/**
 * Makes the test for a replay: one file, built as one of the program's sources is, and run alone.
 */
final class LoneTest {
  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)[A-Za-z_]\\w*=.*");

  private LoneTest() {}

  /**
   * Whether a failure is a wrong value, also one that the program's own check has caught. A replay
   * has no such check, so its values are compared with the reference's.
   */
  static boolean isOfValue(Failure failure) {
    return failure.kind().comparesOutput()
        || failure.signature() instanceof Signature.FailedCheck
        || failure.signature() instanceof Signature.Assertion;
  }

  static InterestingnessTest of(InterestingnessTest whole, int index) {
    ReferenceBuild good = whole.reference().orElseThrow();
    Command failing = alone(whole.command().orElseThrow(), index);
    Command right = alone(good.command(), index);
    boolean isOfValue = isOfValue(whole.failure());
    Step run = whole.run().orElseThrow();
    return new InterestingnessTest(
        Optional.of(failing),
        Bundle.of(failing.sources()),
        isOfValue ? Map.of() : whole.copies(),
        List.of(Compiler.step(failing)),
        Optional.of(isOfValue ? bare(run, failing) : run),
        isOfValue ? FailureKindTable.wrongOutput() : whole.failure(),
        Optional.of(
            new ReferenceBuild(
                right,
                Compiler.step(right),
                isOfValue ? bare(good.run(), right) : good.run(),
                new OutputComparison(good.comparison().tolerance(), Set.of()))),
        whole.timeout());
  }

  /** One step, with none of the user's objects. C's driver needs telling of the maths library. */
  private static Command alone(Command command, int index) {
    Command one = command.only(index).dropping(Flag::isBinary).without(Role.FORCED_INCLUDE);
    Command merged = Steps.merged(one).stream().findFirst().orElse(one);
    return merged.hasCSource()
            && !merged.isCpp()
            && merged.values(Role.LIBRARY).noneMatch("m"::equals)
        ? merged.editing(step -> step.plus(Role.LIBRARY, "m"))
        : merged;
  }

  /** A run with no launcher, arguments or input, which keeps the variables that the user's sets. */
  private static Step bare(Step run, Command build) {
    List<String> words = run.arguments();
    boolean isScript = words.size() == 3 && words.equals(ShellWords.inShell(words.get(2)));
    List<String> settings =
        (isScript ? ShellWords.split(words.get(2)) : words)
            .stream().dropWhile("env"::equals).takeWhile(ASSIGNMENT.asMatchPredicate()).toList();
    String program = "./" + build.outputName();
    if (settings.isEmpty()) {
      return run.running(List.of(program));
    }
    // A value in a script may name other variables, so the shell must read it as it was typed.
    return settings.stream().anyMatch(setting -> isScript && setting.contains("$"))
        ? run.running(
            ShellWords.inShell(
                settings.stream()
                        .map(it -> it.replaceFirst("(?s)=(.*)", "=\"$1\" "))
                        .collect(joining())
                    + ShellWords.quote(program)))
        : run.running(
            Streams.concat(Stream.of("env"), settings.stream(), Stream.of(program)).toList());
  }
}
