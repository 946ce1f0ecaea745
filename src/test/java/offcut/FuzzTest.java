package offcut;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import offcut.core.OffcutException;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.exec.Folders;
import offcut.lang.api.Constraints;
import offcut.lang.c.analysis.ValidityCheck;
import offcut.lang.c.names.Program;
import offcut.lang.c.slice.DependencyGraph;
import offcut.lang.c.slice.SliceCriterion;
import offcut.lang.c.syntax.Tokens;
import offcut.toolchain.Compiler;
import offcut.toolchain.Compilers;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.Variant;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.CrashDump;
import org.junit.jupiter.api.Test;

/** Damages real inputs at random. {@code scripts/fuzz} runs it for longer, with a new seed. */
class FuzzTest {
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final int RUNS = Integer.getInteger("fuzz.runs", 1500);
  private static final List<String> SCRAPS =
      List.of(
          "\"",
          "'",
          "\\",
          "\n",
          "\r\n",
          "\\\n",
          "\0",
          "\u00ff",
          " ",
          "(",
          ")",
          "{",
          "}",
          "<",
          ">",
          "[[",
          "/*",
          "//",
          "R\"x(",
          "#",
          "#pragma omp ",
          "::",
          ";",
          "-",
          "-o",
          " -x ",
          "@",
          "=",
          "/",
          "$",
          "\"\"",
          "..");
  private static final String COMMAND =
      "ccache gcc -I inc -Isrc -D'X=a b' -x c -MD -MF d/a.d -Wl,-rpath,. -Xclang -include -Xclang p.h --offload-arch=sm_60 -o \"a b.o\" src/a.c b.o";
  private static final String CLANG_DUMP =
      "# Crash reproducer for clang version 19\n# Driver args: \"-fopenmp\" \"--offload-arch=sm_60\" \"-Xclang\" \"-load\" \"-Xclang\" \"/x.so\" \"-c\" \"/h/a.c\"\n"
          + " \"/usr/lib/llvm-19/bin/clang\" \"-cc1\" \"-triple\" \"nvptx64\" \"-target-feature\" \"+ptx85\" \"-main-file-name\" \"a.c\" \"-x\" \"c\" \"a-1.c\"\n";
  private static final String NVCC_COMMAND =
      "env -u B -C . CPATH=src:inc nvcc -Isrc,inc --pre-include=p.h --keep-dir k -odir bin -O 2 -arch=sm_90a src/a.cu";
  private static final String PTXAS_DUMP =
      "# Crash reproducer for clang version 19\n# Driver args: \"--offload-arch=sm_80\" \"--ptxas-path=/x/ptxas\" \"-c\" \"/h/a.cu\"\n"
          + " \"/x/ptxas\" \"-m64\" \"--gpu-name\" \"sm_80\" \"--output-file\" \"/t/a.o\" \"/t/a.s\"\n";
  private static final String GCC_DUMP =
      "// Target: x86_64-linux-gnu\n\n// /usr/lib/gcc/x86_64-linux-gnu/12/cc1 -quiet -imultiarch x a.c -dumpbase a.c -O1 -o -\n\n# 0 \"a.c\"\nint a;\n";

  @FunctionalInterface
  private interface Reader {
    void read(String text) throws IOException;
  }

  /** A reader may refuse its input, and must do nothing worse. */
  private static void fuzz(List<String> samples, int runs, Reader reader) {
    Random random = new Random(SEED);
    int taken = 0;
    for (int run = 0; run < runs; run++) {
      StringBuilder text = new StringBuilder(samples.get(run % samples.size()));
      for (int changes = 1 + random.nextInt(6); changes > 0; changes--) {
        int start = random.nextInt(text.length() + 1);
        int end = Math.min(text.length(), start + (random.nextBoolean() ? 0 : random.nextInt(30)));
        int from = random.nextInt(text.length() + 1);
        text.replace(
            start,
            end,
            random.nextInt(4) > 0
                ? SCRAPS.get(random.nextInt(SCRAPS.size()))
                : text.substring(from, Math.min(text.length(), from + 40)));
      }
      try {
        reader.read(text.toString());
        taken++;
      } catch (OffcutException clear) {
        assertEquals(2, clear.exitStatus());
      } catch (IOException | RuntimeException | AssertionError finding) {
        throw new AssertionError("seed " + SEED + ", run " + run + ":\n" + text, finding);
      }
    }
    assertTrue(taken > runs / 10, "nearly all was refused");
  }

  @Test
  void theLexerAndParserKeepEveryByte() throws IOException {
    List<String> samples = new ArrayList<>();
    for (Path file : Folders.filesUnder(Path.of("examples"))) {
      if (SourceNames.isCFamily(file.toString())) {
        samples.add(Files.readString(file, ISO_8859_1));
      }
    }
    fuzz(
        samples,
        RUNS,
        text -> {
          Program program = new Program(Source.of(text), new Constraints(true, true, true));
          Tokens tokens = program.tokens();
          for (int i = 0; i < tokens.count(); i++) {
            assertTrue(
                tokens.start(i) >= tokens.end(i - 1)
                    && text.startsWith(tokens.spelling(i), tokens.start(i)));
          }
          program
              .tree()
              .root()
              .subtree()
              .forEach(
                  node ->
                      node.children()
                          .forEach(
                              child ->
                                  assertTrue(
                                      node.firstToken() <= child.firstToken()
                                          && child.endToken() <= node.endToken())));
          assertEquals(tokens.count(), program.tree().root().endToken());
          ValidityCheck.of(program);
          DependencyGraph.of(program).slice(SliceCriterion.PLAIN);
        });
  }

  @Test
  void aCommandLineIsSplitJoinedAndMoved() {
    fuzz(
        List.of(COMMAND, NVCC_COMMAND),
        5 * RUNS,
        line -> {
          List<String> words = ShellWords.split(line);
          assertEquals(words, ShellWords.split(ShellWords.join(words)));
          Command command = FamilyTable.parse(words);
          assertTrue(command.arguments().containsAll(command.sources()));
          Compiler compiler = Compilers.of(command);
          Variant.all(compiler, List.of("cc")).forEach(variant -> variant.of(compiler).isCpp());
        });
  }

  private static CrashDump readDump(String text) {
    return FamilyTable.readDump(
            new CrashDump.File(
                "a-1.sh", text, name -> Optional.of("int a;"), Optional.empty(), Path.of("/")))
        .orElseThrow(() -> OffcutException.badInput("no dump"));
  }

  @Test
  void aDumpOnlyEverNamesACompilerAndNoPath() {
    fuzz(
        List.of(CLANG_DUMP, PTXAS_DUMP, GCC_DUMP),
        RUNS,
        text -> {
          CrashDump dump = readDump(text);
          for (Command command : Iterables.concat(dump.replays(), dump.job().stream().toList())) {
            assertTrue(
                command.program().matches("(.*/)?(clang|gcc|g\\+\\+)[^/]*"), command.program());
            assertTrue(
                command.flags().stream()
                    .noneMatch(
                        flag -> flag.text().contains("/") && !flag.name().matches("(?s)-[DU].*")),
                command.toString());
          }
        });
  }

  @Test
  void aDumpsPtxVersionCarriesNoPath() throws IOException {
    CrashDump dump = readDump(CLANG_DUMP.replace("+ptx85", "+ptx8/x"));
    assertEquals(
        List.of(),
        dump.replays().stream()
            .flatMap(command -> command.arguments().stream())
            .filter(word -> word.contains("ptx8"))
            .toList());
  }
}
