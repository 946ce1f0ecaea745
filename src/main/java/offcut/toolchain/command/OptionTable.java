package offcut.toolchain.command;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The options that a program takes. They are read from files in which a row has four columns: the
 * spellings, their {@link Option.Arity}, their {@link Option.Value}, and their {@link Role}s.
 *
 * <p>No table is complete, and none has to be. A flag that has no row keeps its words, has no role,
 * and cannot write outside a test's folder.
 */
public final class OptionTable {
  private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();

  private final List<Option> rows;

  private OptionTable(List<Option> rows) {
    this.rows = rows;
  }

  /** Of two rows with one spelling, that of the earlier text holds. */
  static OptionTable read(List<String> texts) {
    List<Option> rows = new ArrayList<>();
    for (String line : String.join("\n", texts).lines().toList()) {
      List<String> columns = Splitter.on('|').trimResults().splitToList(line);
      if (line.isBlank() || line.startsWith("#")) {
        continue;
      }
      Option.Arity arity = Option.Arity.valueOf(Ascii.toUpperCase(columns.get(1)));
      Option.Value value = Option.Value.valueOf(Ascii.toUpperCase(columns.get(2)));
      Set<Role> roles = new LinkedHashSet<>();
      WORDS.split(columns.get(3)).forEach(role -> roles.add(Role.valueOf(role)));
      WORDS.split(columns.get(0)).forEach(name -> rows.add(new Option(name, arity, value, roles)));
    }
    return new OptionTable(rows);
  }

  /** The row of a word that starts a flag. Of several that match, it is the longest spelling's. */
  public Optional<Option> find(String word) {
    Option best = null;
    for (Option row : rows) {
      boolean isLonger = best == null || row.spelling().length() > best.spelling().length();
      if (isLonger && word.startsWith(row.spelling()) && row.matches(word)) {
        best = row;
      }
    }
    return Optional.ofNullable(best);
  }

  /** The usual flag for a role: the first spelling of the first row that starts with that role. */
  public String spell(Role role) {
    return rows.stream()
        .filter(row -> role == Iterables.getFirst(row.roles(), null))
        .findFirst()
        .orElseThrow()
        .spelling();
  }

  /** One flag, whose words are known. */
  public Flag flag(List<String> words) {
    boolean isSetting = words.size() == 2 && words.get(0).equals(Option.SETTING.spelling());
    return new Flag(words, isSetting ? Option.SETTING : find(words.get(0)).orElse(Option.UNKNOWN));
  }

  /** Groups each flag with its value. */
  public List<Flag> split(List<String> arguments) {
    List<Flag> flags = new ArrayList<>();
    for (int at = 0; at < arguments.size(); ) {
      String word = arguments.get(at);
      Optional<Option> row = find(word);
      boolean takesNext =
          at + 1 < arguments.size()
              && (row.isPresent()
                  ? row.get().takesNext(word)
                  : looksLikeValueOf(word, arguments.get(at + 1)));
      int end = at + (takesNext ? 2 : 1);
      flags.add(new Flag(arguments.subList(at, end), row.orElse(Option.UNKNOWN)));
      at = end;
    }
    return flags;
  }

  /** A flag with no row is taken to own the next word, unless that is a flag or a file of code. */
  private static boolean looksLikeValueOf(String flag, String next) {
    return flag.startsWith("-")
        && flag.length() > 1
        && !flag.contains("=")
        && !next.startsWith("-")
        && !next.startsWith("@")
        && !SourceNames.isBinary(next)
        && !SourceNames.isSource(next);
  }
}
