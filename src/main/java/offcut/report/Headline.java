package offcut.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Markdown;
import offcut.core.Text;
import offcut.experiment.ReducedCase;
import offcut.experiment.Transcript;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Targets;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.Signature;

/** A failure in a few words: the report's title, and the query for the compiler's tracker. */
final class Headline {
  private static final int LONGEST = 120;

  /** What masks put in a signature, and punctuation: no other report has the same. */
  private static final String UNSEARCHABLE = OwnWords.PLACEHOLDER + "|[^\\w. ]";

  private static final Pattern RESERVED =
      Pattern.compile("(?<!\\w)(?!__omp_offloading)(?:__[a-z]|_[a-z]|(?:omp|acc|GOMP|GOACC)_)\\w+");
  private static final Pattern QUOTED = Pattern.compile("'(\\w+)'");
  private static final int MOST_FEATURES = 3;
  private static final Pattern DIRECTIVE =
      Pattern.compile("(?i)(?:pragma\\s+|\\$)(?:omp|acc)\\s+(?!end)(.*)");

  private Headline() {}

  /**
   * The result's unusual clauses and built-ins, or else its innermost directive, and the pass at
   * fault.
   */
  static List<String> keywords(ReducedCase reduced, Blame blame) {
    String text = reduced.source().text();
    List<String> words =
        reduced.language().likeness(text).features().stream()
            .filter(word -> !word.matches("__(attribute|global|device)__|\\W+"))
            .limit(MOST_FEATURES)
            .collect(toCollection(ArrayList::new));
    if (words.isEmpty()) {
      Streams.findLast(DIRECTIVE.matcher(text).results())
          .map(
              found ->
                  found
                      .group(1)
                      .replaceAll("\\s*\\((?:[^()]|\\([^()]*\\))*\\)|[^\\w ]", "")
                      .strip())
          .ifPresent(words::add);
    }
    words.add(blame.pass().replaceFirst(" \\(.*", ""));
    return words.stream().filter(word -> !word.isEmpty()).toList();
  }

  /**
   * @param keywords tell this bug from others, where no tool's message does: its clauses and its
   *     pass
   */
  static String title(InterestingnessTest test, Transcript transcript, List<String> keywords) {
    if (test.command().isEmpty()) {
      return "Reduced test case";
    }
    Command command = test.command().get();
    Optional<String> backEnd = Targets.backEnd(command).filter(name -> !transcript.ranOnHost());
    String tags =
        Stream.concat(Targets.model(command).stream(), backEnd.stream())
            .map(tag -> "[" + tag + "]")
            .collect(joining());
    Signature signature = test.failure().signature();
    String words = keyWords(test, OwnWords.of(signature, transcript.output()));
    if (signature instanceof Signature.Crash) {
      words = "Crash in " + (words.isEmpty() ? "the compiler" : words);
    } else if (!signature.quotesOutput()) {
      words = Ascii.toUpperCase(words.charAt(0)) + words.substring(1);
    }
    if (isCommon(signature) && !keywords.isEmpty()) {
      words += ": " + String.join(", ", keywords);
    }
    return (tags + " " + Markdown.text(Ascii.truncate(words, LONGEST, "..."))).strip();
  }

  /** Encoded for a URL. offcut's own words for a failure would find no other report of it. */
  static String query(ReducedCase reduced, List<String> keywords) {
    InterestingnessTest test = reduced.test();
    Signature signature = test.failure().signature();
    String model = test.command().flatMap(Targets::model).orElse("");
    String terms = model + keywords.stream().map(" "::concat).collect(joining());
    if (signature.quotesOutput()) {
      String words =
          keyWords(test, searchable(reduced))
              .replaceAll(UNSEARCHABLE, " ")
              .replaceAll(" +", " ")
              .strip();
      boolean isVague = signature instanceof Signature.Message && Text.words(words).size() < 3;
      terms =
          words
              + (isCommon(signature)
                  ? " " + String.join(" ", keywords)
                  : isVague ? " " + terms : "");
    } else {
      terms +=
          signature instanceof Signature.Gap gap
              ? " " + gap.measure() + " regression"
              : test.failure().isHang() ? " hang" : keywords.isEmpty() ? " wrong code" : "";
    }
    return URLEncoder.encode(
        Ascii.truncate(terms.isBlank() ? "crash" : terms.strip(), LONGEST, ""), UTF_8);
  }

  /**
   * The message as it was printed. Of the words that a signature masks, it has those that the
   * compiler has made up and that are the same in another user's report, such as a helper's name.
   */
  private static String searchable(ReducedCase reduced) {
    Signature signature = reduced.test().failure().signature();
    String output = reduced.transcript().output();
    String own = OwnWords.of(signature, output);
    String message =
        signature instanceof Signature.UserPattern
            ? own
            : Diagnostics.spellingOf(OwnWords.asIn(signature, output), output)
                .orElse(signature.text());
    // A name of this user's would keep the search from finding any other user's report.
    Set<String> names = Set.copyOf(Splitter.onPattern("\\W+").splitToList(reduced.source().text()));
    String text =
        QUOTED
            .matcher(message)
            .replaceAll(
                found ->
                    names.contains(found.group(1)) && !RESERVED.matcher(found.group(1)).matches()
                        ? ""
                        : "$0");
    return text
        + RESERVED
            .matcher(own)
            .results()
            .map(MatchResult::group)
            .filter(word -> !text.contains(word))
            .map(" "::concat)
            .collect(joining());
  }

  /** Whether many bugs fail with these very words. */
  private static boolean isCommon(Signature signature) {
    if (signature instanceof Signature.InternalCompilerError error) {
      return error.message().startsWith("Segmentation fault");
    }
    return signature instanceof Signature.Crash crash
        ? crash.firstNamedFrame().isEmpty()
        : !signature.quotesOutput();
  }

  /** Leaves out what differs between reports of one bug: deeper frames, and a node's types. */
  private static String keyWords(InterestingnessTest test, String message) {
    return test.failure().signature() instanceof Signature.Crash crash
        ? crash.firstNamedFrame().orElse("")
        : PrivatePaths.hide(message, PrivatePaths.foldersOf(test))
            .replaceFirst("^(Cannot select: )\\S+ = ", "$1");
  }
}
