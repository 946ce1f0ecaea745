package offcut.toolchain;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.exec.Executables;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;

/** Finds a compiler's other versions, and puts one in its place. */
public final class CompilerVersions {
  private CompilerVersions() {}

  /** One name on PATH for each version of the command's compiler, its own among them. */
  public static List<String> versionsOf(Command command) {
    Map<Path, String> byFile = new LinkedHashMap<>();
    for (String name : Executables.versionsOf(SourceNames.withoutFolder(command.program()))) {
      Executables.realPath(name).ifPresent(file -> byFile.putIfAbsent(file, name));
    }
    Executables.realPath(command.program()).ifPresent(file -> byFile.put(file, command.program()));
    return List.copyOf(byFile.values());
  }

  /** The command with another compiler in each step that has one of the first source's family. */
  public static Command inPlaceOf(Command command, String other) {
    Dialect dialect = FamilyTable.dialectOf(other);
    String name = SourceNames.withoutFolder(other);
    return command.editing(
        step -> {
          if (!step.dialect().equals(command.dialect())
              || (step.equals(command.leading()) && step.program().equals(other))) {
            return step;
          }
          String twin =
              languageOf(step).map(language -> dialect.driverFor(language, name)).orElse(name);
          String beside = other.substring(0, other.length() - name.length()) + twin;
          return step.by(
              Executables.absolute(Executables.find(beside).isPresent() ? beside : other));
        });
  }

  /** What a step's driver must be for. Nothing if one for C or for C++ would do alike. */
  private static Optional<Dialect.Driven> languageOf(Invocation step) {
    String name = SourceNames.withoutFolder(step.program());
    if (name.matches(".*(fort|f9\\d|ftn).*")) {
      return Optional.of(Dialect.Driven.FORTRAN);
    }
    if (step.isByCppDriver()) {
      return Optional.of(Dialect.Driven.CPP);
    }
    boolean isOfC =
        !step.has(Role.LANGUAGE)
            && step.inputs().stream().filter(SourceNames::isSource).allMatch(SourceNames::isC);
    return Optional.of(Dialect.Driven.C).filter(any -> isOfC);
  }
}
