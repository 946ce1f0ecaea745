package offcut.lang.fortran.replay;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Location;
import offcut.core.Span;
import offcut.lang.directive.Clauses;
import offcut.lang.fortran.names.Scopes;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.replay.Contents;
import offcut.lang.replay.NumberType;
import offcut.lang.replay.Piece;
import offcut.lang.replay.Shape;

/** A piece of Fortran. Its arrays have bounds, so it records each as a whole when it starts. */
final class FortranPiece implements Piece {
  private final FortranFile file;
  private final List<Statement> code;
  private final Span span;
  private final Sort sort;
  private final Location location;
  private final Supplier<PlainStatements> plain;

  /**
   * The span is that of the code but for any directives around it, and its start is where it is
   * recorded.
   */
  FortranPiece(
      FortranFile file,
      Scopes scopes,
      List<Statement> code,
      Span span,
      Sort sort,
      Location location) {
    this.span = span;
    this.file = file;
    this.code = code;
    this.sort = sort;
    this.location = location;
    plain =
        Suppliers.memoize(
            () -> {
              // The pieces of a file are tried side by side, and share its scopes.
              synchronized (scopes) {
                return new PlainStatements(file, scopes, code);
              }
            });
  }

  @Override
  public Sort sort() {
    return sort;
  }

  @Override
  public Location location() {
    return location;
  }

  @Override
  public Span span() {
    return span;
  }

  @Override
  public int tokens() {
    return code.stream().mapToInt(statement -> statement.tokens().size()).sum();
  }

  @Override
  public boolean isPossible() {
    return plain.get().isPossible();
  }

  /** A private variable has its last value only in a build that ignores directives. */
  @Override
  public Set<Integer> outputs() {
    PlainStatements own = plain.get();
    List<Statement> directives = code.stream().filter(it -> it.is("directive")).toList();
    boolean copiesScalars =
        directives.stream()
            .noneMatch(it -> FortranPieces.offloads(it) && !it.construct().contains("kernels"));
    return own.changed.stream()
        .filter(
            slot ->
                !own.allocated.contains(slot)
                    && own.clauses.get(slot).stream().noneMatch(Clauses::privatises))
        .filter(
            slot ->
                own.slots.get(slot).rank() > 0
                    || !own.slots.get(slot).isPlain()
                    || own.clauses.containsKey(slot)
                    || directives.isEmpty()
                    || (copiesScalars && !own.setFirst.contains(slot)))
        .collect(toImmutableSet());
  }

  @Override
  public String instrumented() {
    String recording = lines(new ReplayStatements(plain.get()).recording());
    return file.source()
        .apply(Edit.insert(span.start(), "\n" + recording).and(FortranPieces.withoutRegions(file)))
        .text();
  }

  @Override
  public Optional<Piece> without(Map<Integer, NumberType.Sort> misfits) {
    return Optional.empty();
  }

  @Override
  public List<String> drivers(Map<Integer, Shape> layout, Map<Integer, Contents> first) {
    return List.of(program(new ReplayStatements(plain.get()).driver(layout)));
  }

  @Override
  public List<String> programs(Map<Integer, Contents> inputs, Optional<Shown> shown) {
    ReplayStatements statements = new ReplayStatements(plain.get());
    return Stream.of(false, true)
        .map(isOpaque -> program(statements.replay(inputs, shown, isOpaque)))
        .toList();
  }

  /** A main program with no first statement. The file's macros go before it. */
  private String program(ReplayStatements.Frame frame) {
    PlainStatements own = plain.get();
    List<List<String>> procedures = own.needs.procedures();
    String text =
        render(own.needs.specification())
            + lines(frame.before())
            + render(own.statements)
            + lines(frame.after())
            + (procedures.isEmpty() ? "" : lines(List.of("contains")) + render(procedures))
            + lines(List.of("end"));
    return file.statements().stream()
            .filter(it -> it.start() < code.get(0).start())
            .map(it -> it.tokens().get(0))
            .filter(
                line ->
                    line.matches("#\\s*define\\s+\\w+.*")
                        && text.contains(line.replaceFirst("#\\s*define\\s+(\\w+).*", "$1")))
            .collect(joining("\n", "", "\n"))
            .stripLeading()
        + text;
  }

  private String render(List<List<String>> statements) {
    return statements.stream().map(tokens -> file.render(tokens, 0)).collect(joining());
  }

  private String lines(List<String> statements) {
    return statements.stream()
        .map(statement -> file.form().lines("", statement))
        .collect(joining());
  }
}
