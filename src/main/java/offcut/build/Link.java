package offcut.build;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;

/**
 * How a build makes a program, a library or a linked device object of its objects.
 *
 * @param flags without the output, and with absolute paths
 */
public record Link(Path output, String program, List<Flag> flags, Kind kind) {
  /** What a link makes. */
  public enum Kind {
    PROGRAM,
    ARCHIVE,
    SHARED_LIBRARY,
    /** The object that nvcc makes of relocatable device code, for the host's link. */
    DEVICE_OBJECT
  }

  private static final Pattern ARCHIVER = Pattern.compile("(.*[/-])?ar(-\\d+)?");

  static boolean isArchiver(String program) {
    return ARCHIVER.matcher(program).matches();
  }

  public static Optional<Link> of(BuildCommand command) {
    List<String> words = command.words();
    Path folder = command.folder();
    if (isArchiver(words.get(0)) && words.size() > 3) {
      List<Flag> flags = Command.flagsOf(words.subList(2, words.size()), folder);
      return Optional.of(
          new Link(folder.resolve(words.get(2)).normalize(), words.get(0), flags, Kind.ARCHIVE));
    }
    int at = words.indexOf("-o") + 1;
    if (words.stream().anyMatch(word -> word.matches("-[cSE]|-dc"))
        || (at == 0 && !command.runsCompiler())) {
      return Optional.empty();
    }
    List<Flag> flags =
        Command.flagsOf(words, folder).stream().filter(flag -> !flag.is(Command.OUTPUT)).toList();
    if (flags.stream()
        .anyMatch(
            flag ->
                (flag.is(Command.ACTION) && !flag.name().equals("-shared"))
                    || flag.is(Command.DEVICE_ONLY))) {
      return Optional.empty();
    }
    Path output =
        folder.resolve(at == 0 || at == words.size() ? "a.out" : words.get(at)).normalize();
    return Optional.of(new Link(output, Command.programOf(words, folder), flags, kindOf(flags)));
  }

  /** A device link has {@code -shared} too. */
  private static Kind kindOf(List<Flag> flags) {
    List<String> names = flags.stream().map(Flag::name).toList();
    if (names.contains("-dlink")) {
      return Kind.DEVICE_OBJECT;
    }
    return names.contains("-shared") ? Kind.SHARED_LIBRARY : Kind.PROGRAM;
  }

  public boolean isLibrary() {
    return kind == Kind.ARCHIVE || kind == Kind.SHARED_LIBRARY;
  }

  public boolean isProgram() {
    return kind == Kind.PROGRAM;
  }

  public boolean isForDevice() {
    return kind == Kind.DEVICE_OBJECT;
  }

  public List<Path> inputs() {
    return flags.stream().filter(Flag::isInput).map(flag -> Path.of(flag.name())).toList();
  }
}
