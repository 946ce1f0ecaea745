package offcut.report;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.Signature;

/** Puts back what a signature masks or rewords, from the output of the result. */
public final class OwnWords {
  static final Pattern PLACEHOLDER = Pattern.compile("\\b(?:NAME|ADDRESS|NODE|FILE|N)\\b");

  private static final Pattern SOURCE_NAME = Pattern.compile("(?<=\\.c|\\.cc|\\.cpp|\\.h)\\b");

  /** More than any title shows. */
  private static final int LONGEST = 1000;

  private OwnWords() {}

  /** The signature's text if it masks nothing, and else the words that it stands for. */
  public static String withoutMasks(Signature signature, String output) {
    return PLACEHOLDER.matcher(signature.text()).find() ? of(signature, output) : signature.text();
  }

  /** The signature's text, with the message as the tool or the program printed it. */
  static String of(Signature signature, String output) {
    if (signature instanceof Signature.Message error) {
      String message = asIn(error, output);
      return Diagnostics.spellingOf(message, output).orElseGet(() -> unmask(message, output));
    } else if (signature instanceof Signature.InternalCompilerError error) {
      return new Signature.InternalCompilerError(unmask(error.message(), output), error.pass())
          .text();
    } else if (signature instanceof Signature.Unreachable reached) {
      return new Signature.Unreachable(reached.file(), unmask(reached.message(), output)).text();
    } else if (signature instanceof Signature.Abort abort) {
      return new Signature.Abort(abort.signal(), unmask(abort.message(), output)).text();
    } else if (signature instanceof Signature.FailedCheck check) {
      return new Signature.FailedCheck(unmask(check.line(), output)).text();
    } else if (signature instanceof Signature.UserPattern pattern) {
      return find(pattern.regex(), output).orElse(pattern.regex());
    }
    return signature.text();
  }

  /**
   * A result's error may have other sizes than the original's, and its function other parameters.
   */
  static String asIn(Signature signature, String output) {
    return Diagnostics.sameErrorIn(Text.encode(output), signature.text()).orElse(signature.text());
  }

  /** Where the output was cut before the message's end, dots stand for what is masked. */
  private static String unmask(String masked, String output) {
    List<String> parts = Splitter.on(PLACEHOLDER).splitToList(masked);
    if (parts.size() == 1 || masked.length() > LONGEST) {
      return String.join("...", parts);
    }
    StringBuilder regex = new StringBuilder(literal(parts.get(0)));
    for (int i = 1; i < parts.size(); i++) {
      String gap = i == 1 && parts.get(0).isEmpty() ? "\\S+?" : ".+?";
      // Each gap is filled once, so that a line that does not fit costs little.
      regex.append(parts.get(i).isEmpty() ? ".+" : "(?>" + gap + literal(parts.get(i)) + ")");
    }
    return find(regex.toString(), output).orElse(String.join("...", parts));
  }

  /**
   * Matches these words with any space between them, in any kind of quotes, and with the lines of
   * their files.
   */
  private static String literal(String text) {
    List<String> words = Text.words(text.replaceAll(" +", " "));
    return String.join("\\s+", Lists.transform(words, OwnWords::word));
  }

  private static String word(String word) {
    List<String> pieces = List.of(SOURCE_NAME.split(word, -1));
    String quoted =
        String.join("(?::\\d+)*", Lists.transform(pieces, Pattern::quote))
            .replace("'", "\\E['\u2018\u2019]\\Q");
    return pieces.size() > 1 ? "(?:/.*/)?" + quoted : quoted;
  }

  private static Optional<String> find(String regex, String output) {
    return Text.find(Pattern.compile(regex, Pattern.MULTILINE), output)
        .map(MatchResult::group)
        .map(found -> found.replaceAll("\\s+", " ").strip())
        .filter(found -> !found.isEmpty());
  }
}
