package offcut.toolchain.message;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Text;

/**
 * What the output of a failed compile says about where in the source the fault is.
 *
 * @param lines the place of the error or of the crash, and then those of its callers
 * @param functions the lines that name the function being compiled, or those it was inlined into
 * @param firstError the first error's message, as its signature has it
 * @param namesStatement whether the first of the lines is that of an error or of the parser, and so
 *     exact
 */
public record FaultClues(
    List<SourceLine> lines, String functions, Optional<String> firstError, boolean namesStatement) {
  public static final FaultClues NONE = new FaultClues(List.of(), "", Optional.empty(), false);

  private static final Pattern FRONT_END_CRASH =
      Pattern.compile(
          "Generating code for declaration|LLVM IR generation of declaration|instantiating function definition|parsing function body");

  private static final Pattern NAMES_FUNCTION =
      Pattern.compile(
          FRONT_END_CRASH
              + "|[iI]n (member |lambda )?function|on function|inlined from|[eE]ntry function");

  /** An entry of LLVM's stack dump. The first has only the compiler's arguments. */
  private static final Pattern DUMP_ENTRY = Pattern.compile("^[1-9]\\d*\\.\\s+(.*)");

  private static final Pattern IN_PARSER =
      Pattern.compile("in compound statement|parsing function body");

  /** Any other token may be the first of the statement after the one at fault. */
  private static final Pattern INSIDE_STATEMENT =
      Pattern.compile("current parser token '[;,)\\]]'");

  /** GCC prints an error's callers before the error. */
  private static final Pattern CALLER_BEFORE = Pattern.compile("required from|inlined from");

  private static final Pattern FAILURE = Pattern.compile("[eE]rror|ERROR|sorry, unimplemented");

  /**
   * {@code a.cpp:3:5}, flang's {@code "a.f90":3:5} or nvcc's {@code a.cu(3)}. A folder's name may
   * have blanks in it.
   */
  private static final Pattern PLACE =
      Pattern.compile(
          "(?<![^\\s=(\"])([^\\s=(:'\"]+\\.\\w+)(?:\"?:(\\d{1,9})\\b|\\((\\d{1,9})\\):)");

  private static final Pattern PLACE_ALONE = Pattern.compile("\\S.*:\\d+:[\\d-]+:");

  /** clang names the kernel of a target region after the line of its directive. */
  private static final Pattern REGION =
      Pattern.compile("__omp_offloading_\\w+?_l(\\d{1,9})(?!\\w*_l\\d)");

  public static FaultClues in(String output) {
    List<String> all = Diagnostics.lines(output);
    List<String> dump = new ArrayList<>();
    List<String> before = new ArrayList<>();
    List<String> after = new ArrayList<>();
    String heading = "";
    for (String each : all) {
      // gfortran puts a place on a line of its own, before the excerpt and the message.
      boolean isMessage = FAILURE.matcher(each).lookingAt() || each.startsWith("internal compiler");
      String line = after.isEmpty() && isMessage ? heading + " " + each : each;
      heading =
          PLACE_ALONE.matcher(each).matches() ? each : each.startsWith("Warning") ? "" : heading;
      Optional<MatchResult> entry = Text.find(DUMP_ENTRY, line);
      boolean isRemark =
          line.contains(": warning") || line.matches("(In file included|\\s+) from .*");
      if (entry.isPresent()) {
        dump.add(0, entry.get().group(1));
      } else if (after.isEmpty() && CALLER_BEFORE.matcher(line).find()) {
        before.add(line);
      } else if (!isRemark
          && !line.startsWith("0.")
          && (!after.isEmpty() || FAILURE.matcher(line).find())) {
        after.add(line);
      }
    }
    // clang's dump starts with the parser's token, which is the best place if the parser itself has
    // crashed inside a statement.
    boolean isAtToken =
        dump.size() > 1
            && IN_PARSER.matcher(dump.get(0)).find()
            && INSIDE_STATEMENT.matcher(dump.get(dump.size() - 1)).find();
    if (isAtToken) {
      Collections.rotate(dump, 1);
    }
    Set<SourceLine> places = new LinkedHashSet<>();
    Iterables.concat(Iterables.limit(after, 1), dump, before, after)
        .forEach(line -> places.addAll(placesIn(line)));
    String functions =
        all.stream()
            .filter(NAMES_FUNCTION.asPredicate())
            .filter(line -> !line.contains(": note: "))
            .map(line -> line.replaceFirst("^(\\d+\\.\\s+)?\\S*?:\\d+:\\d+:", ""))
            .collect(joining("\n"));
    Optional<String> error = firstErrorIn(all);
    return new FaultClues(List.copyOf(places), functions, error, isAtToken || error.isPresent());
  }

  private static List<SourceLine> placesIn(String line) {
    List<SourceLine> places = new ArrayList<>();
    for (MatchResult place : PLACE.matcher(line).results().toList()) {
      places.add(
          new SourceLine(
              place.group(1), Integer.parseInt(place.group(place.group(2) == null ? 3 : 2))));
    }
    Text.find(REGION, line)
        .ifPresent(region -> places.add(new SourceLine("", Integer.parseInt(region.group(1)))));
    return places;
  }

  private static Optional<String> firstErrorIn(List<String> lines) {
    return Diagnostics.errors(PathNames.withoutFolders(lines)).stream()
        .findFirst()
        .map(Diagnostics::signatureOf);
  }

  /** Whether a function of this name is among them, as it is spelled or as it is mangled. */
  public boolean namesFunction(String name) {
    return functions.contains(name.length() + name)
        || Pattern.compile("[ '@:_]" + Pattern.quote(name) + "([(<'.:]|_l\\d|$)", Pattern.MULTILINE)
            .matcher(functions)
            .find();
  }

  /** Whether clang's front end has crashed, so that it would write no IR either. */
  public boolean isOfFrontEnd() {
    return FRONT_END_CRASH.matcher(functions).find();
  }

  /** The symbol that a link lacks, if that is the failure. */
  public Optional<String> missingSymbol() {
    return firstError
        .filter(error -> error.startsWith(Diagnostics.UNDEFINED_SYMBOL))
        .map(error -> error.substring(Diagnostics.UNDEFINED_SYMBOL.length()));
  }

  /** Whether a line of another compile's output reports this same error. */
  public boolean isReportedBy(String line) {
    return firstError.isPresent()
        && firstErrorIn(Diagnostics.lines(line))
            .filter(error -> Diagnostics.isSameError(error, firstError.get()))
            .isPresent();
  }
}
