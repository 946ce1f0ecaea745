package offcut.lang.c.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Defect;
import offcut.core.Edit;
import offcut.core.Finding;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.api.ProgramText;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.Facts;
import offcut.lang.lower.Lowered;
import offcut.lang.marker.LineMap;
import offcut.lang.marker.LineMarkers;
import offcut.toolchain.message.SourceLine;

/** What the checker needs to know of a source in C, C++, CUDA or HIP. */
public final class CProgramText implements ProgramText {
  @Override
  public Lowered lower(String text, String file, Lowered.Program program) {
    return CLowering.of(text, file, program);
  }

  @Override
  public List<Finding> inspect(String text, String file, boolean isCpp) {
    Program program = parse(LineMarkers.read(text), isCpp).ownCode();
    LineMap lines = new LineMap(text, file);
    List<Finding> findings = new ArrayList<>();
    for (EvaluationOrder.Conflict conflict : new EvaluationOrder(program).conflicts()) {
      SourceLine at = lines.at(conflict.whole().start());
      String what = "one operand changes it and another uses it, and either may be evaluated first";
      findings.add(new Finding(Defect.ORDER, what, conflict.variable(), at.file(), at.line()));
    }
    for (TypePunning.Pun pun : new TypePunning(program, Facts.of(program)).puns()) {
      SourceLine at = lines.at(pun.node().start());
      findings.add(new Finding(Defect.ALIASING, pun.what(), "", at.file(), at.line()));
    }
    return findings;
  }

  @Override
  public List<String> inEitherOrder(String text, int line, boolean isCpp) {
    Program program = parse(Source.of(text), isCpp);
    LineMap lines = new LineMap(text, "");
    return new EvaluationOrder(program)
        .conflicts().stream()
            .filter(conflict -> lines.at(conflict.whole().start()).line() == line)
            .limit(1)
            .flatMap(
                conflict ->
                    Stream.of(conflict.writer(), conflict.other())
                        .map(first -> evaluating(first, conflict.whole(), program)))
            .toList();
  }

  /** A statement expression keeps the whole an expression. */
  private static String evaluating(Node first, Node whole, Program program) {
    String type = program.constraints().cpp() ? "auto" : "__auto_type";
    Edit edit =
        Edit.insert(whole.start(), "({ " + type + " offcut_first = " + first.text() + "; ")
            .and(Edit.replace(first, "offcut_first"))
            .and(Edit.insert(whole.end(), "; })"));
    return program.source().apply(edit).text();
  }

  @Override
  public Optional<String> withAttribute(String text, int line, String attribute) {
    Program program = parse(Source.of(text).verbatim(), true);
    return onLine(program, line, Kind.values())
        .flatMap(node -> FunctionDecl.around(node).stream())
        .map(FunctionDecl::outermost)
        .flatMap(function -> function.declaration().type().stream())
        .findFirst()
        .map(type -> program.source().apply(Edit.insert(type.start(), attribute + " ")).text());
  }

  @Override
  public List<Edit> repairs(Source source, Finding finding, int line) {
    Program program = parse(source, true);
    List<Edit> edits = new ArrayList<>();
    if (finding.defect() == Defect.UNSET_PRIVATE) {
      return onLine(program, line, Kind.DIRECTIVE)
          .flatMap(directive -> directive.children(Kind.CLAUSE).stream())
          .filter(clause -> clause.startsWith("private"))
          .flatMap(clause -> clause.subtree(Kind.CLAUSE_ITEM))
          .filter(item -> item.text().equals(finding.subject()))
          .map(Removal::of)
          .toList();
    }
    if (finding.defect() == Defect.DIRECTIVE) {
      return onLine(program, line, Kind.DIRECTIVE).map(Edit::delete).toList();
    }
    if (finding.defect() == Defect.UNINITIALISED) {
      onLine(program, line, Kind.NAME)
          .flatMap(name -> program.names().meaning(name).stream())
          .distinct()
          .filter(
              variable ->
                  variable.role() == Role.VARIABLE
                      && variable.isLocal()
                      && variable.first().initializer().isEmpty())
          .map(variable -> variable.first().node())
          .forEach(
              it -> edits.add(Edit.insert(it.end(), it.has(Kind.DIMENSION) ? " = {0}" : " = 0")));
    }
    if (finding.defect() == Defect.RACE) {
      onLine(program, line, Kind.values())
          .filter(node -> !node.isRoot() && node.parent().is(Kind.BLOCK))
          .filter(
              statement ->
                  FunctionDecl.around(statement)
                      .filter(it -> !it.declaration().attributes("global", "device").isEmpty())
                      .isPresent())
          .findFirst()
          .ifPresent(statement -> edits.add(Edit.insert(statement.start(), "__syncthreads(); ")));
    }
    onLine(program, line, Kind.CLAUSE)
        .filter(clause -> finding.subject().startsWith(clause.word(0) + "("))
        .forEach(clause -> edits.add(Edit.delete(clause)));
    if (finding.defect() != Defect.CLAUSE_VALUE) {
      onLine(program, line, Kind.EXPRESSION_STATEMENT)
          .forEach(statement -> edits.add(Edit.replace(statement, ";")));
    }
    return edits;
  }

  private static Stream<Node> onLine(Program program, int line, Kind... kinds) {
    LineMap lines = new LineMap(program.source().text(), "");
    return program
        .ownCode()
        .nodes(kinds)
        .filter(node -> node.size() > 0 && lines.at(node.start()).line() == line);
  }

  private static Program parse(Source source, boolean isCpp) {
    return new Program(source, new Constraints(isCpp, true, true));
  }
}
