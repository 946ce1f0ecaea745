package offcut.lang.fortran.passes;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;

/** Deletes and hoists statements and blocks, and what of their text is no code. */
public final class DeleteStatements {
  private DeleteStatements() {}

  /** A loop cannot go without the directive that is on it. */
  static Construct withItsDirective(Construct construct, FortranFile file) {
    return file.parentOf(construct)
        .filter(
            parent ->
                parent.body().size() == 1
                    && parent.isLoopDirective()
                    && construct.head().keyword().equals("do"))
        .orElse(construct);
  }

  /** Declarations go with their uses instead, and {@code implicit none} only with its unit. */
  static Stream<Change> delete(FortranProgram program) {
    FortranFile file = program.file();
    Stream<Change> constructs =
        file.constructs()
            .filter(
                it ->
                    !it.head().is("implicitNone", "ending", "declaration", "typeStart")
                        && !it.isModule())
            .map(it -> new Change(file).delete(withItsDirective(it, file)));
    List<Construct> main = mainWithoutHeader(file);
    Change withoutMain = new Change(file);
    main.forEach(withoutMain::delete);
    return Stream.concat(
        constructs, Stream.of(withoutMain).filter(any -> main.size() < file.top().size()));
  }

  /**
   * Such a main program is no construct: it is all outside the other units, up to an {@code end}.
   */
  public static List<Construct> mainWithoutHeader(FortranFile file) {
    List<Construct> main = new ArrayList<>();
    boolean followsContains = false;
    for (Construct construct : file.top()) {
      followsContains |= construct.head().isContains();
      if ((followsContains || !construct.isUnit()) && !construct.head().word(0).startsWith("#")) {
        main.add(construct);
      }
      if (construct.head().is("ending")) {
        return main;
      }
    }
    return List.of();
  }

  /** Keeps only the body of a block or a directive, or one branch of that. */
  static Stream<Change> hoist(FortranProgram program) {
    FortranFile file = program.file();
    List<Change> changes = new ArrayList<>();
    for (Construct block :
        file.constructs().filter(it -> it.head().is("blockStart", "directive")).toList()) {
      List<Construct> body = block.body();
      int first = 0;
      for (int end = 0; end <= body.size(); end++) {
        if (end == body.size() || body.get(end).head().is("divider")) {
          if (first < end) {
            changes.add(keeping(body.subList(first, end), block, file));
          }
          first = end + 1;
        }
      }
    }
    for (Statement statement : file.statements()) {
      Phrase body = statement.body();
      body.child("action")
          .ifPresent(it -> changes.add(new Change(file).hoist(statement, it, body)));
    }
    return changes.stream();
  }

  private static Change keeping(List<Construct> branch, Construct block, FortranFile file) {
    Change change =
        new Change(file)
            .delete(block.head(), file.statements().get(branch.get(0).head().index() - 1));
    Statement last = branch.get(branch.size() - 1).last();
    return last.equals(block.last())
        ? change
        : change.delete(file.statements().get(last.index() + 1), block.last());
  }

  static Stream<Change> joinLines(FortranProgram program) {
    return program.file().statements().stream()
        .filter(statement -> statement.lineBreak() > 0)
        .map(statement -> new Change(program.file()).join(statement));
  }

  /** For a failure that does not survive the layout of the whole file. */
  static Stream<Edit> comments(FortranProgram program) {
    FortranFile file = program.file();
    if (file.form() == SourceForm.FLAT || file.statements().isEmpty()) {
      return Stream.empty();
    }
    List<Edit> edits = new ArrayList<>();
    for (Statement statement : file.statements()) {
      edits.add(new Change(file).layOut(statement).edit());
      edits.add(Edit.delete(statement.start(), statement.codeStart()));
    }
    edits.add(
        Edit.delete(
            file.statements().get(file.statements().size() - 1).end(),
            file.source().text().length()));
    return edits.stream();
  }

  /** For what no other pass understands: each token, and each pair of neighbours. */
  static Stream<Change> tokens(FortranProgram program) {
    List<Change> changes = new ArrayList<>();
    for (Statement statement : program.file().statements()) {
      int size =
          statement.is("implicitNone", "ending", "directive") ? 0 : statement.tokens().size();
      for (int first = 0; first < size; first++) {
        for (int end = first + 1; end <= Math.min(size, first + 2); end++) {
          changes.add(new Change(program.file()).remove(statement, first, end));
        }
      }
    }
    return changes.stream();
  }
}
