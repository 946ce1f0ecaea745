package offcut.lang.fortran.isolate;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import offcut.core.Bundle;
import offcut.core.Location;
import offcut.core.Source;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.marker.LineMap;
import offcut.toolchain.UsersFiles;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.message.SourceLine;

/**
 * Ties the statements of a reduction to the lines of the user's own files. Those have comments and
 * conditionals that the reduction lacks, so a statement is known by its unit, its tokens, and how
 * many like it come before it.
 */
public final class UsersPlaces {
  /** One of the user's files, which is parsed only when a place in it is asked for. */
  private record Original(String source, Supplier<FortranFile> file) {}

  private final UsersFiles names;
  private final List<Original> originals = new ArrayList<>();

  public UsersPlaces(Command command, String text, SourceForm form) {
    names = new UsersFiles(command);
    Streams.forEachPair(
        command.sources().stream(),
        Bundle.of(command.sources()).split(text).stream(),
        (source, own) ->
            originals.add(
                new Original(
                    source, Suppliers.memoize(() -> new FortranFile(Source.of(own), form)))));
  }

  /** The place of a statement of the file that the reduction has started from. */
  public Optional<Location> of(Statement statement, FortranFile start) {
    for (Original original : originals) {
      Optional<Statement> own = counterpart(statement, start, original.file.get());
      if (own.isPresent()) {
        return Optional.of(locate(original, own.get()));
      }
    }
    return Optional.empty();
  }

  /** The place of the first of some lines that is in one of the user's files. */
  public Optional<Location> of(List<SourceLine> lines) {
    return find(lines, (original, statement) -> Optional.of(locate(original, statement)));
  }

  /** The statement at that place, in the file that the reduction has started from. */
  public Optional<Statement> statementAt(List<SourceLine> lines, FortranFile start) {
    return find(lines, (original, statement) -> counterpart(statement, original.file.get(), start));
  }

  private <T> Optional<T> find(
      List<SourceLine> lines, BiFunction<Original, Statement, Optional<T>> result) {
    for (SourceLine line : lines) {
      for (Original original : originals) {
        if (SourceNames.withoutFolder(line.file())
            .equals(SourceNames.withoutFolder(original.source))) {
          FortranFile file = original.file.get();
          LineMap map = new LineMap(file.source().text(), line.file());
          return file.statements().stream()
              .filter(it -> map.at(it.end() - 1).line() >= line.line())
              .findFirst()
              .flatMap(it -> result.apply(original, it));
        }
      }
    }
    return Optional.empty();
  }

  private Location locate(Original original, Statement statement) {
    FortranFile file = original.file.get();
    SourceLine line = new LineMap(file.source().text(), original.source).at(statement.codeStart());
    return new Location(names.nameOf(line.file()), line.line(), unitOf(statement, file));
  }

  private static String unitOf(Statement statement, FortranFile file) {
    Construct own = file.constructOf(statement);
    return (own.isUnit() ? Optional.of(own) : file.unitAround(own))
        .filter(it -> !it.isModule())
        .map(Construct::name)
        .orElse("");
  }

  private static Optional<Statement> counterpart(
      Statement statement, FortranFile from, FortranFile in) {
    List<Statement> here = alike(statement, unitOf(statement, from), from);
    List<Statement> there = alike(statement, unitOf(statement, from), in);
    return here.size() == there.size()
        ? Optional.of(there.get(here.indexOf(statement)))
        : Optional.empty();
  }

  private static List<Statement> alike(Statement statement, String unit, FortranFile file) {
    String text = statement.spelling(statement.tree());
    return file.statements().stream()
        .filter(it -> it.tokens().size() == statement.tokens().size())
        .filter(it -> it.spelling(it.tree()).equals(text) && unitOf(it, file).equals(unit))
        .toList();
  }
}
