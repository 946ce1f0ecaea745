package offcut.build;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import offcut.core.OffcutException;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.CommandParser;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Linker;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;

/** How a build makes one file. The paths of its inputs and its output are absolute. */
public sealed interface BuildStep {
  /** Matches the names of archivers, also as a POSIX extended expression. */
  String ARCHIVERS = Dialect.versionsOf("ar");

  Path output();

  /** Compiles one source to an object. */
  record Compile(Path output, Command command) implements BuildStep {
    /** With no output named, the object has the source's name. */
    public static Compile of(Command command) {
      String usual =
          SourceNames.withExtension(String.valueOf(command.source().getFileName()), ".o");
      Command.Origin origin = command.origin();
      return new Compile(
          command.has(Role.OUTPUT) ? origin.output() : origin.folder().resolve(usual), command);
    }
  }

  /** Puts objects into a static library. */
  record Archive(Path output, List<Path> members) implements BuildStep {}

  /** Links a program, a shared library, or the device's code for the host's link. */
  record Link(Invocation run) implements BuildStep {
    @Override
    public Path output() {
      return Path.of(run.output());
    }

    public boolean isForDevice() {
      return run.has(Role.DEVICE_LINK);
    }

    /** A device link may have the flag for a shared library too. */
    public boolean isSharedLibrary() {
      return run.has(Role.SHARED) && !isForDevice();
    }

    public boolean isProgram() {
      return !run.has(Role.SHARED) && !isForDevice();
    }

    public List<Path> inputs() {
      return run.inputs().stream().map(Path::of).toList();
    }

    /**
     * The link as it is, as a command that runs in any folder. A command needs a source, so the
     * first input of the user's stands for one.
     */
    Optional<Command> onBinaries(Path folder) {
      return inputs().stream()
          .filter(file -> Files.isRegularFile(file) && !SourceNames.isOfTheSystem(file))
          .findFirst()
          .map(
              file -> {
                String name = SourceNames.withoutFolder(file.toString());
                return new Command(
                        run.renaming(Map.of(file.toString(), name)),
                        List.of(name),
                        new Command.Origin(folder, List.of(file), output()))
                    .writing(output());
              });
    }
  }

  /**
   * What a command makes. Nothing if it is no compile, archiver or link, or cannot be read.
   *
   * @param locate gives the path of a file that is read: its own, or that of a copy if it is gone
   */
  static List<BuildStep> in(BuildCommand command, UnaryOperator<Path> locate) {
    CommandParser parser = new CommandParser(command.folder(), FamilyTable::dialectOf, locate);
    try {
      Invocation run = parser.invocation(command.words());
      if (SourceNames.withoutFolder(run.program()).matches(ARCHIVERS)) {
        List<Path> files =
            run.inputs().stream().filter(SourceNames::isBinary).map(Path::of).toList();
        return files.isEmpty()
            ? List.of()
            : List.of(new Archive(files.get(0), files.subList(1, files.size())));
      }
      if (run.has(Role.OBJECT)) {
        Command all = parser.parse(command.words());
        return IntStream.range(0, all.sources().size())
            .<BuildStep>mapToObj(i -> Compile.of(all.only(i)))
            .toList();
      }
      boolean namesOutput =
          run.dialect().options().split(command.words()).stream()
              .anyMatch(flag -> flag.is(Role.OUTPUT));
      boolean isLink =
          run.without(Role.SHARED).links()
              && !run.inputs().isEmpty()
              && (namesOutput || FamilyTable.isCompiler(run.program()));
      return isLink ? List.of(new Link(Linker.withLibraryFiles(run))) : List.of();
    } catch (OffcutException | InvalidPathException unreadable) {
      return List.of();
    }
  }
}
