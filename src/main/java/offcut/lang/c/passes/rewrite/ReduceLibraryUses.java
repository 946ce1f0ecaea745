package offcut.lang.c.passes.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.core.Text;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.names.SymbolTable;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** Does without the standard containers and a GPU runtime's buffers, in a program that runs. */
public final class ReduceLibraryUses {
  private static final Pattern VECTOR = Pattern.compile("(?:std :: )?vector < ([\\w ]+) >");

  /** The length of an array that stands for a vector whose size is not written beside it. */
  private static final String SOME_LENGTH = "4096";

  private ReduceLibraryUses() {}

  /**
   * Each {@code std::vector<T> v(n)} becomes {@code T v[n] = {}}, and a reference to one a pointer.
   */
  public static Stream<Edit> vectorsToArrays(Program program) {
    List<Edit> edits = new ArrayList<>();
    for (Symbol vector : program.symbols(Role.VARIABLE, Role.PARAMETER, Role.FIELD).toList()) {
      Optional<Node> type = vector.declaration().type();
      Optional<MatchResult> element =
          type.flatMap(
              it ->
                  Text.find(VECTOR, it.spelling())
                      .filter(found -> found.group().equals(it.spelling())));
      if (element.isPresent()) {
        String name = vector.entity().name();
        String length =
            vector
                .initializer()
                .flatMap(it -> it.items(Kind.ARGUMENTS).stream().findFirst())
                .map(Node::text)
                .orElse(SOME_LENGTH);
        edits.add(Edit.replace(type.get(), element.get().group(1)));
        edits.add(
            Edit.replace(
                vector.node(),
                vector.role() == Role.PARAMETER ? "*" + name : name + "[" + length + "] = {}"));
        vector
            .entity()
            .uses()
            .forEach(use -> edits.add(withoutMethod(SymbolTable.reference(use), length)));
      }
    }
    program
        .nodes(Kind.DIRECTIVE)
        .filter(line -> line.text().contains("<vector>") && !edits.isEmpty())
        .map(Edit::delete)
        .toList()
        .forEach(edits::add);
    return Stream.of(Edit.all(edits.stream()));
  }

  private static Edit withoutMethod(Node vector, String length) {
    if (vector.parent().is(Kind.MEMBER_INITIALIZER)) {
      return Removal.of(vector.parent());
    }
    Node call = CodeEdits.withCall(vector.parent());
    if (!vector.parent().is(Kind.MEMBER) || !call.is(Kind.CALL)) {
      return Edit.NONE;
    }
    return switch (vector.parent().last().word(0)) {
      case "data", "begin" -> Edit.hoist(vector, call);
      case "end" -> Edit.replace(call, vector.text() + " + " + length);
      case "size" -> Edit.replace(call, length.contains(" ") ? "(" + length + ")" : length);
      default -> Edit.NONE;
    };
  }

  /** A kernel prints a value that it stored, and the host, which read that back, only waits. */
  public static Stream<Edit> storeToPrint(Program program) {
    return program
        .nodes(Kind.LAUNCH)
        .filter(launch -> launch.parent().parent().is(Kind.BLOCK))
        .flatMap(
            launch ->
                program.names().meaning(launch.first()).stream()
                    .flatMap(kernel -> CodeEdits.functionsOf(kernel).stream())
                    .flatMap(kernel -> kernel.node().subtree(Kind.ASSIGNMENT))
                    .flatMap(store -> asPrint(store, program).stream())
                    .map(print -> print.and(onlyWaitAfter(launch.parent(), program))));
  }

  private static Optional<Edit> asPrint(Node store, Program program) {
    return CodeEdits.entitiesUsedIn(store.first(), program)
        .findFirst()
        .filter(
            buffer ->
                buffer.role() == Role.PARAMETER
                    && buffer.first().node().has(Kind.POINTER)
                    && store.parent().is(Kind.EXPRESSION_STATEMENT))
        .flatMap(buffer -> buffer.first().declaration().type())
        .map(Node::spelling)
        .map(
            type ->
                Edit.replace(
                        Span.of(store.start(), store.last().start()),
                        "printf(\""
                            + (type.matches("float|double")
                                ? "%g"
                                : type.contains("long") ? "%ld" : "%d")
                            + "\\n\", ")
                    .and(Edit.insert(store.end(), ")")));
  }

  private static Edit onlyWaitAfter(Node statement, Program program) {
    String runtime =
        program.names().undeclared().stream().anyMatch(name -> name.startsWith("hip"))
            ? "hip"
            : "cuda";
    return Edit.replace(
        Span.of(statement.end(), statement.parent().end() - 1),
        "\n" + runtime + "DeviceSynchronize();\n");
  }
}
