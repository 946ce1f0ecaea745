package offcut.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import offcut.exec.Executables;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;

/** Tells what the user has put after {@code --}, from its words alone. */
public enum TypedCommand {
  /** A compiler on sources. */
  COMPILE,
  /** A link with objects or libraries of the user's. */
  LINK,
  /** Anything that must be run to learn which compilers it runs. */
  BUILD;

  private static final Pattern BUILD_TOOL =
      Pattern.compile("(.*/)?(g?make|ninja|cmake|meson|scons|(ba|da|z|k)?sh|python[\\d.]*)");

  public static TypedCommand of(BuildCommand typed) {
    Invocation run = FamilyTable.parserIn(typed.folder()).invocation(typed.words());
    if (FamilyTable.isCompiler(run.program())
        ? readsStandardInput(run) || isOwnScript(run)
        : isBuild(typed, run)) {
      return BUILD;
    }
    boolean hasOnlyBitcode = run.inputs().size() == 1 && run.inputs().get(0).endsWith(".bc");
    boolean hasUsersBinary =
        BuildStep.in(typed, UnaryOperator.identity()).stream()
            .anyMatch(step -> step instanceof BuildStep.Link link && hasUsersBinary(link));
    return hasUsersBinary && !hasOnlyBitcode ? LINK : COMPILE;
  }

  static boolean hasUsersBinary(BuildStep.Link link) {
    return link.inputs().stream()
        .anyMatch(
            input -> SourceNames.isBinary(input.toString()) && !SourceNames.isOfTheSystem(input));
  }

  private static boolean readsStandardInput(Invocation run) {
    return run.flags().stream().anyMatch(flag -> flag.text().equals("-"));
  }

  /** A script such as build-gcc only has a name like a compiler's. */
  private static boolean isOwnScript(Invocation run) {
    return run.program().contains("/")
        && isScript(run.program())
        && !namesCode(run)
        && !hasCompilersFlag(run);
  }

  /**
   * A script that is given a source but no compiler's flag may be a build, or a compiler's wrapper.
   */
  private static boolean isBuild(BuildCommand typed, Invocation run) {
    if (typed.words().stream()
            .takeWhile(word -> !SourceNames.isSource(word))
            .anyMatch(BUILD_TOOL.asMatchPredicate())
        && !isInterpretedCompiler(run)) {
      return true;
    }
    return Executables.find(run.program()).isPresent()
        && (!namesCode(run) || (isScript(run.program()) && !hasCompilersFlag(run)));
  }

  /** As in {@code python wrapper.py -O2 -c a.c}. */
  private static boolean isInterpretedCompiler(Invocation run) {
    return run.inputs().stream().anyMatch(SourceNames::isSource)
        && run.has(Role.LEVEL, Role.MACRO, Role.STANDARD, Role.OPENMP)
        && run.inputs().stream().noneMatch(input -> input.contains(" "));
  }

  private static boolean namesCode(Invocation run) {
    return run.has(Role.LANGUAGE)
        || run.inputs().stream()
            .anyMatch(input -> SourceNames.isSource(input) || SourceNames.isBinary(input));
  }

  /** Every invocation has been given an output, so that flag tells nothing. */
  private static boolean hasCompilersFlag(Invocation run) {
    return run.without(Role.OUTPUT).flags().stream()
        .anyMatch(flag -> !flag.option().roles().isEmpty());
  }

  private static boolean isScript(String program) {
    try (InputStream file =
        Files.newInputStream(Executables.find(program).orElse(Path.of(program)))) {
      return new String(file.readNBytes(2), ISO_8859_1).equals("#!");
    } catch (IOException unreadable) {
      return false;
    }
  }
}
