package offcut.lang.fortran.replay;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Location;
import offcut.core.Span;
import offcut.lang.directive.ConstructName;
import offcut.lang.fortran.names.Scopes;
import offcut.lang.fortran.passes.Change;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.replay.Piece;

/** Finds the pieces of a source in Fortran: its regions, or else its loops, and its procedures. */
public final class FortranPieces {
  private static final int MOST_LOOPS = 8;

  private final FortranFile file;
  private final Scopes scopes;
  private final String name;

  /**
   * The file is a {@link ReplayText}. The scopes are those of all the program's files, and the name
   * is this one's for the user.
   */
  public FortranPieces(FortranFile file, Scopes scopes, String name) {
    this.file = file;
    this.scopes = scopes;
    this.name = name;
  }

  static boolean offloads(Statement directive) {
    return !directive.construct().contains("end")
        && new ConstructName(directive.construct()).offloads(directive.word(0).endsWith("acc"));
  }

  /**
   * Deletes the directives of all regions, which then run on the host, where all data is. Each goes
   * by itself, so that a recording can be put between two.
   */
  static Edit withoutRegions(FortranFile file) {
    return Edit.all(
        file.statements().stream()
            .filter(it -> it.is("directive") && !file.constructOf(it).isSpecification())
            .map(it -> new Change(file).delete(it).edit()));
  }

  public List<Piece> find() {
    List<Piece> pieces = new ArrayList<>();
    Predicate<Construct> isRegion =
        it ->
            it.head().is("directive")
                && !it.body().isEmpty()
                && (offloads(it.head()) || new ConstructName(it.head().construct()).isConcurrent());
    for (Construct region : outermost(file.top(), isRegion).toList()) {
      pieces.add(piece(List.of(region), Piece.Sort.REGION));
      List<Construct> nests =
          outermost(region.body(), it -> it.isLoopDirective() || it.head().keyword().equals("do"))
              .toList();
      for (Construct nest : nests.size() > 1 ? nests : List.<Construct>of()) {
        List<Statement> code =
            Streams.concat(Stream.of(region.head()), nest.statements(), region.end().stream())
                .toList();
        pieces.add(
            new FortranPiece(
                file, scopes, code, nest.span(), Piece.Sort.NEST, locationOf(nest, nest.head())));
      }
    }
    if (pieces.isEmpty()) {
      outermost(
              file.top(),
              it ->
                  it.head().keyword().equals("do")
                      && it.end().isPresent()
                      && it.statements().noneMatch(inner -> inner.is("call")))
          .limit(MOST_LOOPS)
          .forEach(loop -> pieces.add(piece(List.of(loop), Piece.Sort.LOOP)));
    }
    file.constructs()
        .filter(it -> it.isUnit() && !it.isModule() && !isPure(it))
        .map(Construct::executablePart)
        .filter(part -> !part.isEmpty())
        .map(part -> piece(part, Piece.Sort.FUNCTION))
        .sorted(comparingInt(Piece::tokens))
        .forEach(pieces::add);
    return pieces;
  }

  /** A pure procedure may write no file, and so cannot record. */
  static boolean isPure(Construct unit) {
    return unit.isUnit()
        && unit.head().body().children("prefix").stream()
            .anyMatch(it -> unit.head().spelling(it).matches("pure|elemental"));
  }

  private static Stream<Construct> outermost(
      List<Construct> constructs, Predicate<Construct> wanted) {
    return constructs.stream()
        .filter(it -> !isPure(it))
        .flatMap(it -> wanted.test(it) ? Stream.of(it) : outermost(it.body(), wanted));
  }

  private Piece piece(List<Construct> code, Piece.Sort sort) {
    Statement first =
        sort == Piece.Sort.FUNCTION
            ? file.unitAround(code.get(0)).orElseThrow().head()
            : code.get(0).head();
    return new FortranPiece(
        file,
        scopes,
        code.stream().flatMap(Construct::statements).toList(),
        Span.of(code.get(0).head().start(), code.get(code.size() - 1).span().end()),
        sort,
        locationOf(code.get(0), first));
  }

  private Location locationOf(Construct code, Statement first) {
    return new Location(
        name,
        ReplayText.lineAt(file.source().text(), first.codeStart()),
        file.unitAround(code).map(Construct::name).orElse(""));
  }
}
