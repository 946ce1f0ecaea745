package offcut.input;

import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.detect.AsRun;
import offcut.detect.FailureClassifier;
import offcut.detect.TestOptions;
import offcut.exec.Executables;
import offcut.exec.Runner;
import offcut.lang.LanguageTable;
import offcut.lang.api.Language;
import offcut.oracle.InterestingnessTest;
import offcut.store.SourceFiles;
import offcut.toolchain.command.Command;

/**
 * A compiler command, or all those that a compilation database has for one file. The user's files
 * are only read.
 *
 * @param whole the user's whole link, where the command is the part of it that fails
 * @param asRun what the user's own build or link has done, where the command comes of one
 */
public record CommandInput(List<Command> commands, Optional<Command> whole, AsRun asRun)
    implements Input {

  public CommandInput(List<Command> commands) {
    this(commands, Optional.empty(), AsRun.UNKNOWN);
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
  public InterestingnessTest draft(TestOptions options) {
    return FailureClassifier.draft(commands.get(0), options);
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
  public Language language() {
    return LanguageTable.forCommand(commands.get(0));
  }

  @Override
  public List<Command> commands(Source original, Runner runner, Duration timeout) {
    return commands;
  }
}
