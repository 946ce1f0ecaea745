package offcut.lang.c.place;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import offcut.core.Location;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.lang.c.syntax.Tokens;
import offcut.lang.marker.LineMap;
import offcut.toolchain.UsersFiles;
import offcut.toolchain.message.SourceLine;

/**
 * Keeps the best location of a failure that a run has found, and tells the user as soon as there is
 * one.
 *
 * <p>Where the evidence names no statement, or one that the result does without, the reduction
 * finds the line: it is the one of which the result has kept the most tokens, inside a function if
 * it has kept any of one.
 */
public final class Locator {
  /** A longer result has kept too much to tell anything. */
  private static final int LONGEST_RESULT = 20_000;

  /** Any result has these, whatever its fault. */
  private static final Set<String> SAYS_NOTHING =
      Tokens.words("{ } ( ) ; , \n # pragma omp acc target");

  private static final int MOST_MENTIONS = 20;

  /**
   * A built-in function's call and an array of variable length have few tokens, but a result that
   * keeps one seldom fails without it.
   */
  private static final Pattern RARE =
      Pattern.compile(
          "\\S* __(builtin|atomic|c11|sync|hip|nv)\\w+ \\( .*|(?!return|else)\\w+ \\w+ \\[ [^\\d\\]].*");

  /** A result seldom keeps one of these operators unless it fails in that operation. */
  private static final Set<String> RARE_OPERATORS = Tokens.words("% / %= /=");

  private static final int RARE_WEIGHT = 20;

  /** A line must have given the result more than this many times the tokens of any other. */
  private static final int CLEAR_LEAD = 2;

  /**
   * A result with no function's body has its fault at file scope, wherever the evidence pointed.
   */
  private static final Pattern BODY =
      Pattern.compile("\\)(const|noexcept|override|final|try|[\\s&])*+(->[^;{]*)?[{:]");

  private final Progress progress;
  private Optional<Location> location = Optional.empty();
  private boolean isExact;

  /**
   * Whether an error names the statement or a function that it calls, which then holds whatever the
   * result keeps.
   */
  private boolean isDiagnosed;

  private Optional<UsersFiles> files = Optional.empty();
  private List<Places.UsersFunction> functions = List.of();

  /** The text of which the best source is an edit, and the user's line for each offset in that. */
  private String base = "";

  private IntFunction<Optional<SourceLine>> lineAt = offset -> Optional.empty();

  public Locator(Progress progress) {
    this.progress = progress;
  }

  public Optional<Location> location() {
    return location;
  }

  /** Takes what these places show by now. */
  public void learnFrom(Places places) {
    functions = places.usersFunctions();
    files = Optional.of(places.files());
    isExact = places.isExact();
    isDiagnosed = isExact && (places.isAtError() || places.isAtUseOfSymbol());
    places.location().ifPresent(this::move);
  }

  private void move(Location better) {
    progress.located(better);
    location = Optional.of(better);
  }

  /** From now on the best source is an edit of a text with line markers. */
  public void follow(String text, LineMap lines) {
    base = text;
    lineAt = offset -> Optional.of(lines.at(offset));
  }

  /** The same for a text whose lines, counted from 1, were written from these of the user's. */
  public void follow(String text, Map<Integer, SourceLine> origins) {
    LineMap lines = new LineMap(text, "");
    base = text;
    lineAt = offset -> Optional.ofNullable(origins.get(lines.at(offset).line()));
  }

  /** Looks at what the result has kept of the text that is followed, and lets go of that text. */
  public void finish(Source result) {
    Multiset<Location> kept = LinkedHashMultiset.create();
    boolean keepsItsName = false;
    // The text that is followed may have megabytes, so it is searched once for each name.
    Map<String, List<Optional<Location>>> found = new HashMap<>();
    Function<String, List<Optional<Location>>> mentions =
        name -> found.computeIfAbsent(name, this::mentionsOf);
    Tokens tokens =
        new Tokens(base.isEmpty() || result.text().length() > LONGEST_RESULT ? "" : result.text());
    for (int i = 0; i < tokens.count(); i++) {
      String word = tokens.spelling(i);
      keepsItsName |= isExact && tokens.isIdentifier(i) && isOwnOfPlace(mentions.apply(word));
      OptionalInt offset = result.originalOffset(tokens.start(i));
      // An edit that moves code writes it anew, but a word that the text has on one line only tells
      // that line.
      List<Optional<Location>> lines =
          offset.isPresent() && base.startsWith(word, offset.getAsInt())
              ? List.of(lineAt.apply(offset.getAsInt()).flatMap(this::locationOf))
              : word.matches("\\w+")
                  ? mentions.apply(word).stream().distinct().toList()
                  : List.of();
      if (!SAYS_NOTHING.contains(word) && lines.size() == 1) {
        String around =
            String.join(
                " ", tokens.spelling(i - 1), word, tokens.spelling(i + 1), tokens.spelling(i + 2));
        int weight = RARE.matcher(around.replace('\n', ';')).matches() ? RARE_WEIGHT : 1;
        lines.get(0).ifPresent(line -> kept.add(line, weight));
      }
    }
    creditOperators(tokens, kept);
    boolean isConfirmed =
        isDiagnosed || keepsItsName || (isExact && location.filter(kept::contains).isPresent());
    boolean hasBody = BODY.matcher(result.text()).find();
    if (!hasBody && !isConfirmed && kept.isEmpty()) {
      // The function was only one way to reach the fault, and all that is known is the file.
      location
          .filter(
              it -> !it.function().isEmpty() && !isExact && !result.text().contains(it.function()))
          .ifPresent(it -> move(new Location(it.file(), 0, "")));
    }
    List<Location> ranked =
        kept.elementSet().stream()
            .filter(it -> !isConfirmed && (!isExact || !it.function().isEmpty() || !hasBody))
            .filter(it -> !onlyReachesPlace(it, mentions))
            .sorted(
                Comparator.<Location, Boolean>comparing(it -> it.function().isEmpty())
                    .thenComparing(this::isHeader)
                    .thenComparingInt(it -> -kept.count(it)))
            .toList();
    if (!ranked.isEmpty()) {
      moveAsFarAsShown(ranked, kept);
    }
    follow("", Map.of());
  }

  /**
   * An edit that moves an operator loses its origin, so it counts for each line that has one, in
   * the functions that the result comes from.
   */
  private void creditOperators(Tokens result, Multiset<Location> kept) {
    Set<String> origins =
        kept.stream().map(Location::function).filter(it -> !it.isEmpty()).collect(toImmutableSet());
    for (String operator :
        IntStream.range(0, result.count())
            .mapToObj(result::spelling)
            .filter(RARE_OPERATORS::contains)
            .distinct()
            .toList()) {
      Pattern.compile("(?m)^[^#\"\\n]*" + operator.charAt(0))
          .matcher(base)
          .results()
          .flatMap(found -> lineAt.apply(found.start()).flatMap(this::locationOf).stream())
          .filter(line -> origins.contains(line.function()))
          .distinct()
          .forEach(line -> kept.add(line, RARE_WEIGHT));
    }
  }

  /**
   * A result may combine several statements, any of which may be at fault. Unless the first has
   * clearly given it most, only their function is known, and a place in that function stays.
   */
  private void moveAsFarAsShown(List<Location> ranked, Multiset<Location> kept) {
    Location best = ranked.get(0);
    boolean isClear =
        !isHeader(best)
            && ranked.stream()
                .skip(1)
                .filter(it -> it.function().equals(best.function()) && !isHeader(it))
                .allMatch(it -> kept.count(best) > CLEAR_LEAD * kept.count(it));
    if (isClear || best.function().isEmpty()) {
      move(best);
    } else if (location.filter(it -> it.function().equals(best.function())).isEmpty()) {
      functions.stream()
          .filter(
              it ->
                  it.name().equals(best.function())
                      && it.first() <= best.line()
                      && best.line() <= it.last())
          .findFirst()
          .ifPresent(it -> move(new Location(best.file(), it.first(), best.function())));
    }
  }

  /**
   * Whether a line is a call of the place's function, or the first line of such a caller. The
   * result keeps those where it has inlined the code at fault.
   */
  private boolean onlyReachesPlace(
      Location line, Function<String, List<Optional<Location>>> mentions) {
    String callee = location.map(Location::function).orElse("");
    return !callee.isEmpty()
        && !line.function().equals(callee)
        && mentions.apply(callee.replaceFirst(".*::", "")).stream()
            .flatMap(Optional::stream)
            .anyMatch(
                call ->
                    !call.function().isEmpty()
                        && (isHeader(line)
                            ? call.function().equals(line.function())
                            : call.equals(line)));
  }

  /** A function's first line stays whatever its fault is, and so says less than any other. */
  private boolean isHeader(Location line) {
    return functions.stream()
        .anyMatch(it -> it.first() == line.line() && it.name().equals(line.function()));
  }

  /**
   * Whether a name with these mentions stands first on the line of the place, and in no other
   * function.
   */
  private boolean isOwnOfPlace(List<Optional<Location>> places) {
    return location.isPresent()
        && places.indexOf(location) == 0
        && places.stream()
            .allMatch(it -> it.map(Location::function).equals(location.map(Location::function)));
  }

  private List<Optional<Location>> mentionsOf(String name) {
    return Pattern.compile("\\b" + Pattern.quote(name) + "\\b")
        .matcher(base)
        .results()
        .limit(MOST_MENTIONS)
        .map(found -> lineAt.apply(found.start()).flatMap(this::locationOf))
        .toList();
  }

  private Optional<Location> locationOf(SourceLine line) {
    String function =
        functions.stream()
            .filter(it -> it.holds(line))
            .map(Places.UsersFunction::name)
            .findFirst()
            .orElse("");
    return files
        .filter(it -> it.isUsers(line.file()))
        .map(it -> new Location(it.nameOf(line.file()), line.line(), function));
  }
}
