package offcut.lang.fortran.isolate;

import static java.util.Comparator.comparing;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Optional;
import offcut.core.Source;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;

/**
 * Picks the statement of a result that is likeliest to be at fault, and finds it in the uncut file.
 */
public final class Survivor {
  /** What a statement says of the fault, from the most to the least. */
  private enum Rank {
    NAMES_MISSING_SYMBOL,
    /** A compiler may call its library for an intrinsic or an operator, under another name. */
    MAY_NEED_MISSING_SYMBOL,
    DIRECTIVE,
    CODE,
    DECLARATION,
    /** A directive that only has its procedure compiled for the device, whatever fails in that. */
    DEVICE_MARK
  }

  private Survivor() {}

  /**
   * Nothing if that statement is new.
   *
   * @param result an edit of the start, both in the flat form
   * @param missingSymbol the one that a link lacks, if that is the failure
   */
  public static Optional<Statement> in(
      Source result, FortranFile start, Optional<String> missingSymbol) {
    List<Construct> all =
        new FortranFile(result, SourceForm.FLAT)
            .constructs()
            .filter(it -> !it.isUnit() && !it.head().is("ending", "divider", "implicitNone"))
            .toList();
    boolean isAmbiguous =
        all.stream().filter(it -> rankOf(it, missingSymbol) == Rank.MAY_NEED_MISSING_SYMBOL).count()
            > 1;
    return all.stream()
        .filter(it -> !isAmbiguous || rankOf(it, missingSymbol) != Rank.MAY_NEED_MISSING_SYMBOL)
        .min(
            comparing((Construct it) -> rankOf(it, missingSymbol))
                .thenComparing(Construct::isSpecification))
        .stream()
        .flatMapToInt(it -> result.originalOffset(it.head().codeStart()).stream())
        .boxed()
        .flatMap(offset -> start.statements().stream().filter(it -> it.end() > offset).limit(1))
        .findFirst();
  }

  private static Rank rankOf(Construct construct, Optional<String> missingSymbol) {
    Statement head = construct.head();
    if (head.is("directive")) {
      boolean isMark =
          head.construct().contains("routine")
              || (head.construct().equals(List.of("declare", "target"))
                  && !head.tokens().contains("("));
      return isMark ? Rank.DEVICE_MARK : Rank.DIRECTIVE;
    } else if (construct.isSpecification()) {
      return Rank.DECLARATION;
    } else if (missingSymbol.isEmpty() || construct.all().size() > 1) {
      return Rank.CODE;
    }
    String symbol = Ascii.toLowerCase(missingSymbol.get());
    boolean names =
        head.nameTokens()
            .filter(i -> head.word(i + 1).equals("(") || head.word(i - 1).equals("call"))
            .mapToObj(head::word)
            .anyMatch(
                name -> name.contains(symbol) || (name.length() > 1 && symbol.contains(name)));
    return names ? Rank.NAMES_MISSING_SYMBOL : Rank.MAY_NEED_MISSING_SYMBOL;
  }
}
