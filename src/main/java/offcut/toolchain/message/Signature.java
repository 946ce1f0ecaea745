package offcut.toolchain.message;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import offcut.exec.Step;

/**
 * What tells one failure from another. It holds nothing that changes as the source shrinks, such as
 * addresses or line numbers, so two runs fail in the same way if their signatures are equal.
 *
 * <p>Code decides by a signature's type and fields, never by its {@link #text}. A field that does
 * not apply is the empty string.
 */
public sealed interface Signature {
  /** An error message of a compiler, a back end or a linker. */
  record Message(String message) implements Signature {}

  /** A failed assertion: in a program, which then dies of a signal, or in a compiler. */
  record Assertion(String signal, String condition) implements Signature {}

  /** LLVM's {@code llvm_unreachable}. */
  record Unreachable(String file, String message) implements Signature {}

  /** GCC's internal compiler error, and its pass, such as {@code RTL pass: expand}. */
  record InternalCompilerError(String message, String pass) implements Signature {}

  /** A crash with no message, known by the top frames of its stack. */
  record Crash(List<String> frames) implements Signature {
    /** The top frame that has a function's name, and not just a library's. */
    public Optional<String> firstNamedFrame() {
      return frames.stream().filter(frame -> frame.contains("::")).findFirst();
    }
  }

  /** Endless recursion, known by one of the functions in the cycle. */
  record StackOverflow(String frame) implements Signature {}

  /** A tool fails with no message that offcut knows. */
  record ExitStatus(int status) implements Signature {}

  /** A step does not end, or not within the limit of {@code --hang}. */
  record Hang(Step.Role step, Optional<Duration> limit) implements Signature {}

  /** A program dies of a signal, with the message of a runtime or sanitizer, or both. */
  record Abort(String signal, String message) implements Signature {}

  /** A program's own check fails, and prints this line, numbers aside. */
  record FailedCheck(String line) implements Signature {}

  /** A program's output is wrong, by comparison with a reference or by a test's own rule. */
  record WrongOutput(boolean hasReference) implements Signature {}

  /**
   * A figure of a build is worse than the reference's, by at least a ratio and a difference.
   *
   * @param kernel its name without its scope and parameters; empty for a figure of the whole
   *     compile
   */
  record Gap(String measure, String kernel, double ratio, double difference) implements Signature {
    public static final List<String> MEASURES =
        List.of("registers", "spills", "stack", "code-size", "time", "memory");

    public boolean isOfCompile() {
      return measure.equals("time") || measure.equals("memory");
    }
  }

  /** The regular expression of {@code --match}. */
  record UserPattern(String regex) implements Signature {}

  /** The user's test script accepts the input. */
  record Accepted() implements Signature {}

  /** Whether the text quotes the failing tool or program, and is not just offcut's description. */
  default boolean quotesOutput() {
    if (this instanceof Abort abort) {
      return !abort.message.isEmpty();
    }
    return !(this instanceof Hang
        || this instanceof FailedCheck
        || this instanceof WrongOutput
        || this instanceof Gap
        || this instanceof Accepted);
  }

  /** One line for the user and the report. */
  default String text() {
    if (this instanceof Message error) {
      return error.message;
    } else if (this instanceof Assertion failed) {
      return join(failed.signal, ": ", "Assertion `" + failed.condition + "' failed");
    } else if (this instanceof Unreachable reached) {
      return join("UNREACHABLE in " + reached.file + ":", " ", reached.message);
    } else if (this instanceof InternalCompilerError error) {
      return join("internal compiler error: " + error.message, " during ", error.pass);
    } else if (this instanceof Crash crash) {
      return "crash in " + String.join(" < ", crash.frames);
    } else if (this instanceof StackOverflow overflow) {
      return "stack overflow through " + overflow.frame;
    } else if (this instanceof ExitStatus exit) {
      return exit.status > 128
          ? "killed by signal " + (exit.status - 128)
          : "exit status " + exit.status;
    } else if (this instanceof Hang hang) {
      Optional<String> longer =
          hang.limit.map(limit -> " runs longer than " + limit.toMillis() / 1000.0 + " s");
      return hang.step.description() + longer.orElse(" does not end");
    } else if (this instanceof Abort abort) {
      String death = "the program dies of " + abort.signal;
      return abort.message.isEmpty() ? death : join(abort.signal, ": ", abort.message);
    } else if (this instanceof FailedCheck check) {
      return join("the program's check fails", ": ", check.line);
    } else if (this instanceof Gap gap) {
      String figure = gap.isOfCompile() ? "compile " + gap.measure : gap.measure.replace('-', ' ');
      return join("more " + figure + " than under the reference", " in ", gap.kernel);
    } else if (this instanceof WrongOutput wrong) {
      return "the program's output "
          + (wrong.hasReference ? "differs from the reference's" : "is wrong");
    }
    return this instanceof UserPattern pattern ? pattern.regex : "the test exits with status 0";
  }

  private static String join(String first, String separator, String second) {
    return first.isEmpty() || second.isEmpty() ? first + second : first + separator + second;
  }
}
