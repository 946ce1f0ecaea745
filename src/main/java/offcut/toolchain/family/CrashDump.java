package offcut.toolchain.family;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import offcut.core.OffcutException;
import offcut.exec.Executables;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Command.Origin;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Invocation;

/**
 * What a compiler left behind when it crashed. It is read as data, and only a compiler is ever run.
 *
 * @param text the source, one char for each byte
 * @param replays driver commands that may crash as the dumped job did, the most portable first
 * @param job the dumped job itself, where it can be run
 * @param toolFailure what the driver prints if the job was another tool's, such as ptxas's, and
 *     that fails again
 */
public record CrashDump(
    String text, List<Command> replays, Optional<Command> job, Optional<Pattern> toolFailure) {
  /** Flags that load or run code, read or write other files, or only serve to make the dump. */
  private static final Pattern UNWANTED =
      Pattern.compile(
          "(?s)(?!-[DU]).*(/|\\.\\.|plugin|-load\\b|--config|specs|wrapper|-fuse-ld|-path\\b).*|-[BLl].*|@.*|-M.*|-W[lpa],.*|-Xlinker"
              + "|-i(nclude|macros|multiarch|prefix).*|-quiet|-dump.*|-freport-bug|-frandom-seed=0|-fdump-.*|-o.*|--driver-mode=.*|-fcrash-diag.*");

  /** A dump of the compiler proper. */
  public CrashDump(String text, List<Command> replays, Optional<Command> job) {
    this(text, replays, job, Optional.empty());
  }

  /**
   * A file that may be a dump.
   *
   * @param neighbours gives the text of a file that lies beside it, by a regular expression for its
   *     name
   * @param compiler what to run in place of the compiler that it names
   */
  public record File(
      String name,
      String text,
      Function<String, Optional<String>> neighbours,
      Optional<String> compiler,
      Path folder) {
    /** A command of the dump on a source of this name, without the flags that are not safe. */
    public Command command(Dialect dialect, String dumpedProgram, List<Flag> flags, String source) {
      compiler.ifPresent(Executables::requireCompiler);
      String program = compiler.orElse(dumpedProgram);
      String missing = "The dump's compiler " + program + " is not here; give one with --compiler.";
      OffcutException.require(Executables.find(program).isPresent(), missing);
      List<Flag> kept = new ArrayList<>();
      for (int i = 0; i < flags.size(); i++) {
        if (!flags.get(i).isInput() && !flags.get(i).is(UNWANTED) && !losesItsValue(flags, i)) {
          kept.add(flags.get(i));
        }
      }
      kept.add(Flag.input(source));
      Origin origin = new Origin(folder, List.of(folder.resolve(source)), folder.resolve("a.out"));
      return new Command(
          new Invocation(dialect, Executables.absolute(program), kept), List.of(source), origin);
    }
  }

  /** One -Xclang may carry the value of the one before it. */
  private static boolean losesItsValue(List<Flag> flags, int index) {
    return flags.get(index).text().matches("-Xclang -.*")
        && index + 1 < flags.size()
        && flags.get(index + 1).text().matches("-Xclang [^-].*")
        && flags.get(index + 1).is(UNWANTED);
  }
}
