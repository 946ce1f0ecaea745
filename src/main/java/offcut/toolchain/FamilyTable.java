package offcut.toolchain;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import offcut.toolchain.amd.Rocm;
import offcut.toolchain.clang.Clang;
import offcut.toolchain.clang.ClangFrontEnd;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.CommandParser;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.cray.Cray;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.CrashDump;
import offcut.toolchain.flang.Flang;
import offcut.toolchain.gcc.Gcc;
import offcut.toolchain.gcc.fortran.Gfortran;
import offcut.toolchain.intel.OneApi;
import offcut.toolchain.llvm.LlvmTool;
import offcut.toolchain.message.Signature;
import offcut.toolchain.nvcc.Nvcc;
import offcut.toolchain.nvhpc.Nvhpc;

/** The table of compiler families. */
public final class FamilyTable {
  /** The first that recognises a command is its family. */
  public static final ImmutableList<CompilerFamily> ALL =
      ImmutableList.of(
          new Nvcc(),
          new Nvhpc(),
          new ClangFrontEnd(),
          new Rocm(),
          new OneApi(),
          new Cray(),
          new Clang(),
          new Flang(),
          new LlvmTool(),
          new Gfortran(),
          new Gcc());

  private static final List<Dialect> OF_FAMILIES =
      ALL.stream().map(CompilerFamily::dialect).distinct().toList();

  /** Those of the programs that are known to be compilers by their names. */
  private static final List<Dialect> NAMED =
      Stream.concat(OF_FAMILIES.stream(), Stream.of(new OpenDialect(true, OF_FAMILIES))).toList();

  private static final Dialect OF_OTHERS = new OpenDialect(false, OF_FAMILIES);

  /** Any other compiler is taken to follow the usual conventions, and gets no flag of a family. */
  private static final CompilerFamily UNKNOWN = () -> OF_OTHERS;

  private FamilyTable() {}

  static CompilerFamily of(Command command, String driverOutput) {
    return Iterables.tryFind(ALL, family -> family.recognises(command, driverOutput)).or(UNKNOWN);
  }

  public static Dialect dialectOf(String program) {
    return NAMED.stream().filter(dialect -> dialect.names(program)).findFirst().orElse(OF_OTHERS);
  }

  /** Whether a program has the name of a compiler. */
  public static boolean isCompiler(String program) {
    return !dialectOf(program).equals(OF_OTHERS);
  }

  /** A POSIX extended expression for the names of the compilers that are watched in a build. */
  public static String compilerNames() {
    return NAMED.stream().map(Dialect::watchedPrograms).collect(joining("|"));
  }

  /** What reads the commands that are typed in a folder. */
  public static CommandParser parserIn(Path folder) {
    return new CommandParser(folder, FamilyTable::dialectOf, UnaryOperator.identity());
  }

  /** Reads a command as the user typed it in the current folder. */
  public static Command parse(List<String> typed) {
    return parse(typed, Path.of("").toAbsolutePath());
  }

  public static Command parse(List<String> typed, Path folder) {
    return parserIn(folder).parse(typed);
  }

  /** The compiler that an object's debug information names in these words. */
  public static Optional<String> compilerNamedBy(String producer, String source) {
    return OF_FAMILIES.stream()
        .flatMap(dialect -> dialect.compilerNamedBy(producer, source).stream())
        .findFirst();
  }

  /** Whether a header is one of a GPU's toolkit that is installed. */
  public static boolean isToolkitHeader(String path) {
    return ALL.stream().anyMatch(family -> family.driver().ownsHeader(path));
  }

  /** One command may run tools of several families, so the output is shown to all. */
  static Optional<Signature> crashIn(List<String> lines) {
    return ALL.stream().flatMap(family -> family.messages().crashIn(lines).stream()).findFirst();
  }

  /** The crash dump in a file, if any family knows it as one. */
  public static Optional<CrashDump> readDump(CrashDump.File file) {
    return ALL.stream().flatMap(family -> family.messages().readDump(file).stream()).findFirst();
  }

  /** Whether some output is that of a tool that crashed, and did not just reject its input. */
  public static boolean showsCrash(String output) {
    return ALL.stream()
        .anyMatch(one -> one.messages().crashMarkers().stream().anyMatch(output::contains));
  }

  /** Matches a line after which the rest of a compiler's output changes no verdict. */
  public static String decisiveLine(Signature expected) {
    return ALL.stream()
        .flatMap(family -> family.messages().decisiveLine(expected).stream())
        .distinct()
        .collect(joining("|"));
  }

  /** The same build, in a form that shows the figures of its kernels. */
  public static Command showingKernels(Command command) {
    // Of the families that share a dialect, the last is the general one.
    return Iterables.tryFind(ALL.reverse(), family -> family.dialect().equals(command.dialect()))
        .or(UNKNOWN)
        .driver()
        .showingKernels(command);
  }
}
