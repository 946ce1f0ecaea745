package offcut.toolchain.clang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.job.Workbench;

/** Finds the sources that clang's precompiled headers and modules were made of. */
final class PrecompiledFiles {

  private static final Pattern INPUT =
      Pattern.compile("(?m)^ *Input file: (.*?)(?: \\[[\\w, ]+])?$");
  private static final String PCH = "-include-pch";

  private PrecompiledFiles() {}

  /** The command with the source of its precompiled header in place of that, if it has one. */
  static Optional<Command> withHeaderSource(Workbench bench) throws InterruptedException {
    Command command = bench.command();
    Optional<Flag> precompiled =
        command.flags().stream().filter(flag -> flag.name().equals(PCH)).findFirst();
    if (precompiled.isEmpty()) {
      return Optional.empty();
    }
    Command plain = command.dropping(precompiled.get()::equals);
    List<Path> inputs = inputsOf(Path.of(precompiled.get().value()), bench);
    // CMake names the source as well. Otherwise it is the input that no other one includes.
    if (command
        .values(Role.FORCED_INCLUDE)
        .anyMatch(header -> precompiled.get().value().startsWith(header))) {
      return Optional.of(plain);
    }
    return inputs.stream()
        .filter(header -> inputs.stream().noneMatch(other -> includes(other, header)))
        .findFirst()
        .map(header -> plain.plus(Role.FORCED_INCLUDE, header.toString()));
  }

  private static boolean includes(Path file, Path header) {
    try {
      return Pattern.compile(
              "include\\s*[\"<](.*/)?" + Pattern.quote(String.valueOf(header.getFileName())))
          .matcher(Files.readString(file, ISO_8859_1))
          .find();
    } catch (IOException unreadable) {
      return false;
    }
  }

  static List<Path> inputsOf(Path precompiled, Workbench bench) throws InterruptedException {
    List<String> question =
        List.of(bench.command().program(), "-module-file-info", precompiled.toString());
    return INPUT
        .matcher(Text.decode(bench.run(question, Optional.empty()).output()))
        .results()
        .map(found -> bench.command().origin().folder().resolve(found.group(1)).normalize())
        .filter(file -> Files.isRegularFile(file) && !SourceNames.isOfTheSystem(file))
        .toList();
  }
}
