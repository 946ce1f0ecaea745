package offcut.lang.fortran.check;

import java.util.ArrayList;
import java.util.List;
import offcut.core.Defect;
import offcut.core.Edit;
import offcut.core.Finding;
import offcut.core.Source;
import offcut.core.Text;
import offcut.lang.api.ProgramText;
import offcut.lang.fortran.passes.Change;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.lower.Lowered;
import offcut.lang.marker.LineMap;

/** What the checker needs to know of a Fortran source. */
public record FortranProgramText(SourceForm form) implements ProgramText {
  @Override
  public Lowered lower(String text, String file, Lowered.Program program) {
    return FortranLowering.of(
        new FortranFile(Source.of(Text.withoutByteOrderMark(text)).verbatim(), form),
        file,
        program);
  }

  @Override
  public List<Edit> repairs(Source source, Finding finding, int line) {
    FortranFile file = new FortranFile(source, form);
    LineMap lines = new LineMap(source.text(), "");
    List<Edit> edits = new ArrayList<>();
    for (Statement statement :
        file.statements().stream().filter(it -> lines.at(it.codeStart()).line() == line).toList()) {
      for (Phrase clause : statement.body().children("clause")) {
        List<Phrase> items = clause.all("argument").toList();
        if (finding.defect() == Defect.UNSET_PRIVATE
            && statement.word(clause.first()).equals("private")) {
          items.stream()
              .filter(item -> statement.spelling(item).equals(finding.subject()))
              .forEach(
                  item ->
                      edits.add(
                          new Change(file)
                              .removeItem(statement, items.size() == 1 ? clause : item)
                              .edit()));
        }
        if (finding.subject().startsWith(statement.word(clause.first()) + "(")) {
          edits.add(
              new Change(file).replace(statement, clause.first(), clause.end(), List.of()).edit());
        }
      }
      if (statement.is("assignment", "call", "logicalIf", "other")) {
        edits.add(new Change(file).delete(statement).edit());
      }
    }
    return edits;
  }
}
