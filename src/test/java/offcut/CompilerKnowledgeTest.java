package offcut;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.exec.Folders;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.OptionTable;
import offcut.toolchain.family.CompilerFamily;
import org.junit.jupiter.api.Test;

/** What is known of a compiler lives in its folder, and other code asks for roles and parts. */
class CompilerKnowledgeTest {
  private static final Path SOURCES = Path.of("src/main/java/offcut");
  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile(
          "//.*+|/\\*(?s:.*?)\\*/|'(?:[^'\\\\]|\\\\.)'|\"\"\"(?s:(.*?))\"\"\"|\"((?:[^\"\\\\]++|\\\\.)*+)\"");
  private static final Pattern NAME =
      Pattern.compile(
          "(?<![\\w$])(gcc|g\\+\\+|gfortran|clang(?!-format)|flang|nvcc|hipcc|amdclang|icp?x|nvc\\+\\+|nvfortran|llc)(?!\\w)");
  private static final Pattern FLAG = Pattern.compile("(?<![^\\s|(\"])-[\\w-][^\\s|)\"]*");

  /** The folders of toolchain that all families share. Any other one there is a family's. */
  private static final Set<String> SHARED =
      Set.of("blame", "check", "command", "family", "job", "message", "upstream");

  /**
   * The files whose flags and names are for something else than the user's compiler, and for what.
   */
  private static final Map<String, String> OF_OTHER_TOOLS =
      Map.ofEntries(
          Map.entry("cli", "offcut's own options, and their help"),
          Map.entry("exec", "shells, Slurm, the sandbox, and the compiler of offcut's own helpers"),
          Map.entry("core/ShellWords.java", "sh"),
          Map.entry("input/ScriptInput.java", "bash"),
          Map.entry("build/BuildListing.java", "make and ninja"),
          Map.entry("triage/cmake/TestDiscovery.java", "cmake"),
          Map.entry("triage/cmake/TestEnvironment.java", "env"),
          Map.entry(
              "lang/llvm", "llvm-dis and llvm-reduce, which serve a language and no compiler"),
          Map.entry("lang/c/types/Questions.java", "pragmas in a source"),
          Map.entry("lang/fortran/syntax/SourceForm.java", "directives in a source"));

  private static Stream<String> stringsIn(String source) {
    return COMMENT_OR_STRING
        .matcher(source)
        .results()
        .flatMap(found -> Stream.of(found.group(1), found.group(2)))
        .filter(Objects::nonNull);
  }

  private static List<String> knowledgeIn(String source, boolean mayHaveFlags) {
    OptionTable all = FamilyTable.dialectOf("any").options();
    List<String> found = new ArrayList<>();
    for (String text : stringsIn(source).toList()) {
      NAME.matcher(text).results().forEach(name -> found.add(name.group()));
      FLAG.matcher(text)
          .results()
          .map(MatchResult::group)
          .filter(flag -> !mayHaveFlags && all.find(flag).isPresent())
          .forEach(found::add);
    }
    return found;
  }

  @Test
  void aNameOrAFlagIsFoundInAStringAndNotInAComment() {
    assertEquals(
        List.of("nvcc", "-fopenmp", "-O2"),
        knowledgeIn("/* gcc */ f(\"nvcc\", '\"', \"-fopenmp|-O2\"); // -c", false));
  }

  @Test
  void noOtherFileNamesACompilerOrItsFlags() throws IOException {
    Map<String, List<String>> strays = new TreeMap<>();
    for (Path file : Folders.filesUnder(SOURCES)) {
      Path name = SOURCES.relativize(file);
      boolean isOfToolchain = name.startsWith("toolchain");
      boolean isOfFamily =
          isOfToolchain && name.getNameCount() > 2 && !SHARED.contains(name.getName(1).toString());
      if (!isOfFamily && OF_OTHER_TOOLS.keySet().stream().noneMatch(name::startsWith)) {
        strays.put(name.toString(), knowledgeIn(Files.readString(file), isOfToolchain));
      }
    }
    strays.values().removeIf(List::isEmpty);
    assertEquals(Map.of(), strays);
  }

  /** The names of a build's compilers come from the table of families, and from nowhere else. */
  @Test
  void eachFamilysProgramsAreSeenInABuild() throws Exception {
    List<String> programs =
        Text.words(
            "nvcc nvfortran amdclang++ hipcc icpx craycc clang++-19 flang-new-19 llc x86_64-linux-gnu-gfortran-12 mpicxx");
    Process grep =
        new ProcessBuilder("grep", "-cE", "^(" + FamilyTable.compilerNames() + ")$").start();
    try (var input = grep.outputWriter()) {
      input.write(String.join("\n", programs) + "\nclang-format\ngcc-ar\nmake\n");
    }
    assertEquals("" + programs.size(), grep.inputReader().readLine());
    assertEquals(
        FamilyTable.ALL.stream().map(CompilerFamily::dialect).collect(toSet()),
        programs.stream()
            .map(FamilyTable::dialectOf)
            .filter(dialect -> !dialect.isAnyCompiler())
            .collect(toSet()));
  }
}
