package offcut.toolchain.job;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.exec.Runner;

/**
 * Stands in for the header that a compiler puts before every source, where reading that takes most
 * of a test's time. It declares only what nearly every source needs.
 *
 * @param flags keep the usual header out
 * @param text gives the prelude for the arguments of a compile and the text of its sources
 */
public record SmallPrelude(List<String> flags, BiFunction<List<String>, String, String> text) {
  private static final String FILE = "offcut-prelude.h";

  private static final Pattern LACKS_DECLARATION =
      Pattern.compile(
          "(?m)is undefined$|not declared|undeclared|has no|no instance|is not a|incomplete|No such|unrecognized|^(?!\\S+\\(\\d+\\): |.*Undefined reference)");

  /** Whether errors may come of what the prelude lacks, or of its flags, and not of the source. */
  public boolean mayCause(String errors) {
    return LACKS_DECLARATION.matcher(errors).find();
  }

  /** The flags that put it in the usual header's place, under a runner of {@link #givenTo}. */
  public List<String> allFlags() {
    return Stream.concat(flags.stream(), Stream.of("-include", FILE)).toList();
  }

  /** A runner under which each command line that runs this compiler has the prelude. */
  public Runner givenTo(String compiler, Runner runner) {
    UnaryOperator<List<String>> using =
        line ->
            line.contains(compiler)
                ? Stream.concat(line.stream(), allFlags().stream()).toList()
                : line;
    return request -> {
      String sources = String.join("", request.files().values());
      return runner.run(
          request
              .withFile(FILE, text.apply(request.steps().get(0).arguments(), sources))
              .withSteps(step -> step.changingLines(using)));
    };
  }
}
