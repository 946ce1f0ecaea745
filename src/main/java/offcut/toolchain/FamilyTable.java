package offcut.toolchain;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import offcut.toolchain.amd.Rocm;
import offcut.toolchain.clang.Clang;
import offcut.toolchain.clang.ClangFrontEnd;
import offcut.toolchain.command.Command;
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

  /** Any other compiler is taken to follow the usual conventions, and gets no flag of a family. */
  private static final CompilerFamily UNKNOWN = (command, driverOutput) -> false;

  private FamilyTable() {}

  static CompilerFamily of(Command command, String driverOutput) {
    return Iterables.tryFind(ALL, family -> family.recognises(command, driverOutput)).or(UNKNOWN);
  }

  /** The family as far as the command line shows it, which runs nothing. */
  public static CompilerFamily byName(Command command) {
    return of(command, "");
  }

  /** One command may run tools of several families, so the output is shown to all. */
  static Optional<Signature> crashIn(List<String> lines) {
    return ALL.stream().flatMap(family -> family.crashIn(lines).stream()).findFirst();
  }

  /** The crash dump in a file, if any family knows it as one. */
  public static Optional<CrashDump> readDump(CrashDump.File file) {
    return ALL.stream().flatMap(family -> family.readDump(file).stream()).findFirst();
  }

  /** Whether some output is that of a tool that crashed, and did not just reject its input. */
  public static boolean showsCrash(String output) {
    return ALL.stream().anyMatch(one -> one.crashMarkers().stream().anyMatch(output::contains));
  }

  /** Matches a line after which the rest of a compiler's output changes no verdict. */
  public static String decisiveLine() {
    return ALL.stream()
        .flatMap(family -> family.decisiveLine().stream())
        .distinct()
        .collect(joining("|"));
  }
}
