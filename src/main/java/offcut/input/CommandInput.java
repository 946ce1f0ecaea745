package offcut.input;

import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.exec.Executables;
import offcut.exec.Runner;
import offcut.store.SourceFiles;
import offcut.toolchain.PrecompiledFiles;
import offcut.toolchain.command.Command;

/**
 * A compiler command, or all those that a compilation database has for one file. The user's files
 * are only read.
 *
 * @param whole the user's whole link, where the command is the part of it that fails
 */
public record CommandInput(List<Command> commands, Optional<Command> whole) implements Input {
  private static final Pattern PREPROCESSED = Pattern.compile("-fpreprocessed");

  public CommandInput(List<Command> commands) {
    this(commands, Optional.empty());
  }

  /** Leaves out the entries of a database that cannot run on this machine, unless none can. */
  public static CommandInput ofEntries(List<Command> entries) {
    List<Command> usable =
        entries.stream()
            .filter(entry -> Executables.find(entry.program()).isPresent())
            .filter(entry -> Files.isDirectory(entry.origin().folder()))
            .toList();
    return new CommandInput(usable.isEmpty() ? entries : usable);
  }

  @Override
  public String read() {
    Command command = commands.get(0);
    return bundle().join(command.origin().sources().stream().map(SourceFiles::read).toList());
  }

  @Override
  public Bundle bundle() {
    return Bundle.of(commands.get(0).sources());
  }

  @Override
  public List<String> fileTypes() {
    return commands.get(0).fileTypes();
  }

  /**
   * A precompiled header cannot be reduced, so its source is tried in its place first. So is
   * Fortran without {@code -fpreprocessed}, under which gfortran takes the first line for a line
   * marker.
   */
  @Override
  public List<Command> commands(Source original, Runner runner, Duration timeout)
      throws InterruptedException {
    List<Command> all = new ArrayList<>();
    for (Command command : commands) {
      PrecompiledFiles.withHeaderSources(command, runner, timeout).ifPresent(all::add);
      if (command.hasFortranSource() && command.has(PREPROCESSED)) {
        all.add(command.without(PREPROCESSED));
      }
      all.add(command);
    }
    return all;
  }
}
