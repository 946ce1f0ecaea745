package offcut.lang.fortran.passes;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;

/** Makes a submodule a module that uses its parent, so that the passes for modules apply to it. */
final class Submodules {
  private Submodules() {}

  static Stream<Change> toModule(FortranProgram program) {
    FortranFile file = program.file();
    return file.top().stream()
        .filter(
            unit ->
                unit.isUnit()
                    && unit.head().keyword().equals("submodule")
                    && unit.end().isPresent())
        .map(submodule -> toModule(submodule, file));
  }

  private static Change toModule(Construct submodule, FortranFile file) {
    Statement head = submodule.head();
    Statement end = submodule.end().orElseThrow();
    Change change = new Change(file);
    change.replace(head, head.body(), List.of("module", submodule.name()));
    change.replace(end, end.body(), List.of("end"));
    Streams.findLast(head.neededUnits())
        .ifPresent(parent -> change.append(head, List.of("use", parent)));
    for (Construct procedure : submodule.body()) {
      Statement start = procedure.head();
      boolean lacksHeader = Construct.isModuleProcedure(start) && procedure.end().isPresent();
      Optional<Construct> declared =
          interfaceOf(lacksHeader ? start.word(2) : procedure.name(), file);
      declared.ifPresent(change::delete);
      if (lacksHeader && declared.isPresent()) {
        Statement close = procedure.end().orElseThrow();
        change.replace(start, start.body(), withoutPrefix(declared.get().head()));
        change.replace(close, close.body(), List.of("end"));
        declared.get().body().stream()
            .flatMap(Construct::statements)
            .forEach(it -> change.append(start, it.tokens()));
      } else if (procedure.isProcedure()) {
        change.replace(start, start.body(), withoutPrefix(start));
      }
    }
    return change;
  }

  private static Optional<Construct> interfaceOf(String name, FortranFile file) {
    return file.mentioning(name).stream()
        .map(file::constructOf)
        .filter(it -> it.isProcedure() && it.name().equals(name))
        .filter(
            it ->
                file.parentOf(it)
                    .filter(parent -> parent.head().keyword().equals("interface"))
                    .isPresent())
        .findFirst();
  }

  private static List<String> withoutPrefix(Statement header) {
    return header.tokens().stream()
        .filter(token -> !Ascii.equalsIgnoreCase(token, "module"))
        .toList();
  }
}
