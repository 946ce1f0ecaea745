package offcut.lang.lower;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.lang.directive.Clauses;
import offcut.lang.directive.ConstructName;

/**
 * An OpenMP or OpenACC directive of C or Fortran, with its expressions left as text.
 *
 * @param name with Fortran's {@code do} spelled {@code for}
 * @param clauses the parentheses of {@code critical(name)} and {@code wait(1)} count as one too
 */
public record Directive(boolean isOpenAcc, ConstructName name, List<Clause> clauses) {
  private static final Pattern WORD = Pattern.compile("[\\s,]*(\\w+)\\s*");
  private static final Pattern FIRST_NAME = Pattern.compile("\\w+(?:\\s*::\\s*\\w+)*");

  /** A clause such as {@code map(always, to: a[0:n], b)}. */
  public record Clause(String name, String text) {
    /** What stands before its colon: here {@code always} and {@code to}. */
    public List<String> modifiers() {
      return hasModifiers() ? Brackets.split(Brackets.split(text, ':').get(0), ',') : List.of();
    }

    /** Its list, or its expressions. */
    public List<String> items() {
      List<String> parts = Brackets.split(text, ':');
      String list =
          hasModifiers()
              ? String.join(":", parts.subList(1, parts.size()))
              : Clauses.startsWithModifiers(name) ? text : parts.get(0);
      return list.isBlank() ? List.of() : Brackets.split(list, ',');
    }

    private boolean hasModifiers() {
      List<String> parts = Brackets.split(text, ':');
      return parts.size() > 1 && Clauses.startsWithModifiers(name) && !parts.get(0).contains("?");
    }

    public String spelling() {
      return text.isEmpty() ? name : name + "(" + text + ")";
    }
  }

  /** Reads what follows {@code omp} or {@code acc}. */
  public static Directive parse(boolean isOpenAcc, String text) {
    List<String> words = new ArrayList<>();
    List<Clause> clauses = new ArrayList<>();
    Matcher word = WORD.matcher(text);
    for (int at = 0; word.region(at, text.length()).lookingAt(); ) {
      String own = word.group(1).equals("do") ? "for" : word.group(1);
      boolean hasList = text.startsWith("(", word.end());
      at = hasList ? Brackets.endOf(text, word.end()) : word.end();
      boolean goesOn = ConstructName.isContinuedBy(own) || own.equals("workshare");
      boolean isOfName = words.isEmpty() || (clauses.isEmpty() && !hasList && goesOn);
      if (isOfName) {
        words.addAll(ConstructName.spaced(own));
      }
      if (hasList || !isOfName) {
        clauses.add(new Clause(own, hasList ? text.substring(word.end() + 1, at - 1).strip() : ""));
      }
    }
    // OpenACC's clauses after device_type are for one kind of device only.
    List<Clause> general =
        clauses.stream().takeWhile(clause -> !clause.name.matches("device_type|dtype")).toList();
    return new Directive(isOpenAcc, new ConstructName(words), general);
  }

  /** The variable that an item is a part of: {@code a} for {@code a.b[0:n]}. */
  public static String variableOf(String item) {
    return Text.find(FIRST_NAME, item).map(MatchResult::group).orElse(item);
  }

  public String first() {
    return name.words().isEmpty() ? "" : name.words().get(0);
  }

  public boolean is(String... words) {
    return name.hasAny(words);
  }

  public boolean has(String... names) {
    return clauses(names).findAny().isPresent();
  }

  public Stream<Clause> clauses(String... names) {
    return clauses.stream().filter(clause -> List.of(names).contains(clause.name));
  }

  /** The items of all clauses of these names. */
  public List<String> items(String... names) {
    return clauses(names).flatMap(clause -> clause.items().stream()).toList();
  }

  public Directive plus(List<Clause> more) {
    return new Directive(isOpenAcc, name, Stream.concat(clauses.stream(), more.stream()).toList());
  }

  /** Whether it starts a region on the device. */
  public boolean offloads() {
    return isOpenAcc ? is("parallel", "kernels", "serial") : is("target") && !name.movesData();
  }

  /** How many nested loops have counters that it makes private. */
  public int privateDepth() {
    return items("ordered").stream()
        .map(Ints::tryParse)
        .filter(Objects::nonNull)
        .reduce(depth(), Math::max);
  }

  /** How many nested loops it applies to. */
  public int depth() {
    String count = clauses("collapse").map(Clause::text).findFirst().orElse("");
    Integer collapsed = Ints.tryParse(count.replaceAll("force|[\\s:()]", ""));
    return collapsed != null ? collapsed : Math.max(1, items("tile").size());
  }
}
