package offcut.lang.api;

import java.util.List;
import java.util.Set;
import offcut.toolchain.Compiler;

/**
 * One source of a program that runs.
 *
 * @param compiler that of the whole failing command
 * @param index the source's place among the command's
 * @param texts those of all the command's sources
 * @param usesDevice whether the failing program's regions run on a device
 * @param buildMacros the macros that the failing command and the reference set differently
 */
public record ProgramFile(
    Compiler compiler, int index, List<String> texts, boolean usesDevice, Set<String> buildMacros) {
  public String text() {
    return texts.get(index);
  }

  /** The compiler for this source alone. */
  public Compiler alone() {
    return compiler.running(compiler.command().only(index));
  }
}
