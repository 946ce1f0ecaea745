package offcut.toolchain.command;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import offcut.core.Text;

/**
 * The command line of some compilers: their names, their options, and what they assume where a flag
 * is missing. All of it is known from a program's name, with nothing run.
 *
 * <p>A dialect has the options that all drivers share, and those in the {@code options.txt} beside
 * each of the classes that it names.
 */
public class Dialect {
  private static final String TABLE = "options.txt";

  /** What a driver is for. One for C does not link C++, and one for C++ does not read C. */
  public enum Driven {
    C,
    CPP,
    FORTRAN
  }

  private final String programs;
  private final List<Class<?>> tables;
  private final Supplier<OptionTable> options = Suppliers.memoize(this::readOptions);

  /**
   * @param programs matches its programs' names, without a folder. The library that watches a build
   *     reads it too, so it must mean the same as a POSIX extended expression.
   */
  public Dialect(String programs, List<Class<?>> tables) {
    this.programs = programs;
    this.tables = tables;
  }

  /** Matches these names, also after a target's triple and before a version. */
  public static String versionsOf(String names) {
    return "(.*-)?(" + names + ")(-[0-9.]+)?";
  }

  private OptionTable readOptions() {
    return OptionTable.read(
        Stream.concat(Stream.of(Dialect.class), tables.stream())
            .map(beside -> Text.resource(beside, TABLE))
            .toList());
  }

  /** Matches those of its programs that a build's steps are recorded as. */
  public String watchedPrograms() {
    return programs;
  }

  public final List<Class<?>> tables() {
    return tables;
  }

  public final boolean names(String program) {
    return SourceNames.withoutFolder(program).matches(programs);
  }

  public final OptionTable options() {
    return options.get();
  }

  /** The same arguments in the spellings of the table, where the program has several for a flag. */
  public List<String> plain(List<String> arguments) {
    return arguments;
  }

  /** A flag whose paths have become absolute, as the program must be given it. */
  public Flag quoted(Flag flag) {
    return flag;
  }

  /** The language of a source with this extension, where no flag names one. */
  public String languageOf(String extension, Invocation compile) {
    return Ascii.toLowerCase(extension);
  }

  /** How far the program optimises where no flag says. */
  public String defaultLevel(Invocation compile) {
    return "-O0";
  }

  /**
   * The flags under which a moved source still finds the headers in a folder. -iquote is exact,
   * since it leaves {@code #include <...>} alone, but Fortran's INCLUDE and USE do not look there.
   */
  public List<String> searching(String folder, Command compile) {
    return List.of(compile.hasFortranSource() ? "-I" : "-iquote", folder);
  }

  /** Whether a flag that is added to the other dialect's command can be added to this one's too. */
  public boolean takesFlagsOf(Dialect other) {
    return equals(other) || (other.isAnyCompiler() && followsGcc());
  }

  /** Whether its programs are wrappers, behind which a compiler of any family may run. */
  public boolean isAnyCompiler() {
    return false;
  }

  /** Whether it takes the flags of GCC's driver, as a wrapper's compiler is assumed to. */
  public boolean followsGcc() {
    return true;
  }

  /** The name of the driver that stands beside one of its programs, and is for this language. */
  public String driverFor(Driven language, String program) {
    return program;
  }

  /**
   * The compiler that an object's debug information names in these words, if it is one of these.
   */
  public Optional<String> compilerNamedBy(String producer, String source) {
    return Optional.empty();
  }
}
