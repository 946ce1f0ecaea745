package offcut.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.oracle.Expectation;
import offcut.oracle.Finding;
import offcut.toolchain.Command;
import offcut.toolchain.Driver;
import offcut.toolchain.Failure;
import offcut.toolchain.Targets;

/** A failure in a few words: the report's title, and a search for it in the compiler's tracker. */
final class Headline {
  private static final int LONGEST = 120;

  private Headline() {}

  static String title(Finding finding) {
    String tags =
        finding.command().stream()
            .flatMap(
                command ->
                    Stream.concat(
                        Targets.model(command).stream(), Targets.backEnd(command).stream()))
            .map(tag -> "[" + tag + "]")
            .collect(joining());
    String words = words(finding);
    String headline =
        finding.command().isEmpty()
            ? "Reduced test case"
            : words.startsWith("the ") || words.startsWith("crash ")
                ? Ascii.toUpperCase(words.charAt(0)) + words.substring(1)
                : words;
    return (tags + " " + Markdown.text(Ascii.truncate(headline, LONGEST, "..."))).strip();
  }

  static Optional<String> searchLink(Finding finding, Driver.Family family) {
    Optional<Command> command = finding.command();
    boolean isTelling = !finding.signature().startsWith("the ");
    String terms =
        isTelling
            ? words(finding)
                .replaceAll("\\b(NAME|ADDRESS|NODE|FILE|N|crash in)\\b|[^\\w. ]", " ")
                .replaceAll(" +", " ")
                .strip()
            : command.flatMap(Targets::model).orElse("")
                + (finding.reproducer().expectation() instanceof Expectation.Hangs
                    ? " hang"
                    : " wrong code");
    String query = URLEncoder.encode(Ascii.truncate(terms.strip(), LONGEST, ""), UTF_8);
    return command.flatMap(
        known -> {
          if (known.isNvcc()) {
            return Optional.of("https://forums.developer.nvidia.com/search?q=" + query);
          }
          if (family == Driver.Family.GCC) {
            return Optional.of("https://gcc.gnu.org/bugzilla/buglist.cgi?quicksearch=ALL+" + query);
          }
          return Optional.of("https://github.com/llvm/llvm-project/issues?q=is%3Aissue+" + query)
              .filter(link -> family == Driver.Family.CLANG || known.isFrontEnd());
        });
  }

  private static String words(Finding finding) {
    String signature = finding.signature();
    if (signature.startsWith("crash in ")) {
      return "crash in " + Failure.firstNamedFrame(signature).orElse("the compiler");
    }
    return signature.replaceFirst("^(Cannot select: )\\S+ = ", "$1");
  }
}
