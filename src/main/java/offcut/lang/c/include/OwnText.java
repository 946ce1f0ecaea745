package offcut.lang.c.include;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.rewrite.ReduceMacros;
import offcut.lang.c.syntax.Kind;
import offcut.lang.marker.LineMap;
import offcut.toolchain.Compiler;
import offcut.toolchain.message.SourceLine;

/**
 * A source as a replay reads it: with the user's headers in it, and with the macros expanded that
 * would hide what its code does. Its conditionals and the includes of libraries are as they were,
 * so it still means to each build what the original does.
 */
public final class OwnText {
  /** Macros that use others are expanded a layer at a time. */
  private static final int MOST_LAYERS = 12;

  private static final Pattern DEFINITION = Pattern.compile("(?m)^#define (\\w+)(\\(?).*");

  /** A library's macro such as one for a lambda's attributes. A name that C reserves is not one. */
  private static final Pattern OF_A_LIBRARY = Pattern.compile("[A-Z][A-Z\\d]*_[A-Z\\d_]+");

  private final Source source;
  private final LineMap lines;

  private OwnText(Source source, LineMap lines) {
    this.source = source;
    this.lines = lines;
  }

  /** The compiler's command has this one source. */
  public static OwnText of(Compiler compiler, String text, Constraints constraints)
      throws InterruptedException {
    Preprocessor headers = new Preprocessor(compiler, Source.of(text));
    String shown = headers.hasDirectives() ? headers.showingDirectives().orElse("") : "";
    String pasted = headers.withOwnHeadersMarked(shown);
    Set<String> words =
        Pattern.compile("\\w+")
            .matcher(pasted)
            .results()
            .map(MatchResult::group)
            .collect(toImmutableSet());
    Set<String> own =
        new Program(Source.of(pasted), constraints)
            .nodes(Kind.DIRECTIVE)
            .filter(line -> line.word(1).equals("define"))
            .map(line -> line.word(2))
            .collect(toImmutableSet());
    // The macros of the command line may be what sets the builds apart.
    int start = Math.max(0, shown.lastIndexOf("\"<command"));
    Set<String> inForce = new HashSet<>();
    Map<String, String> ofLibraries = new TreeMap<>();
    for (MatchResult found : DEFINITION.matcher(shown.substring(start)).results().toList()) {
      inForce.add(CharMatcher.whitespace().removeFrom(found.group()));
      if (found.group(2).isEmpty()
          && !own.contains(found.group(1))
          && OF_A_LIBRARY.matcher(found.group(1)).matches()) {
        ofLibraries.put(found.group(1), found.group() + "\n");
      }
    }
    String borrowed = usedAmong(ofLibraries, words);
    Source source = Source.of(borrowed + pasted);
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
      Edit edit =
          new ReduceMacros(new Program(source, constraints))
              .expandUses(
                  line -> inForce.contains(CharMatcher.whitespace().removeFrom(line.spelling())));
      if (edit.isEmpty()) {
        break;
      }
      source = source.apply(edit);
    }
    return new OwnText(
        source.apply(Edit.delete(0, borrowed.length())),
        new LineMap(borrowed + pasted, compiler.command().fileName()));
  }

  /** The definitions of the macros that these words name, and of those that they use in turn. */
  private static String usedAmong(Map<String, String> definitions, Set<String> words) {
    StringBuilder used = new StringBuilder();
    for (Deque<String> names = new ArrayDeque<>(new TreeSet<>(words)); !names.isEmpty(); ) {
      String definition = definitions.remove(names.remove());
      if (definition != null) {
        used.append(definition);
        names.addAll(Splitter.onPattern("\\W+").splitToList(definition));
      }
    }
    return used.toString();
  }

  public Source source() {
    return source;
  }

  /**
   * The user's line of a byte. For one that a macro has written, that of the byte before the macro.
   */
  public SourceLine lineAt(int offset) {
    int own = offset;
    while (own > 0 && source.originalOffset(own).isEmpty()) {
      own--;
    }
    return lines.at(source.originalOffset(own).orElse(0) + (own < offset ? 1 : 0));
  }
}
