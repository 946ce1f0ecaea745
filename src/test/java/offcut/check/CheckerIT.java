package offcut.check;

import static java.util.stream.Collectors.toCollection;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.core.Text;
import offcut.detect.kind.TestScript;
import offcut.exec.Step;
import offcut.exec.local.LocalSite;
import offcut.exec.local.SiteOptions;
import offcut.exec.sandbox.SandboxOptions;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * What the checker finds in small programs, with real compilers and no GPU. In the files of {@code
 * checks}, a line of equals signs starts each program. A comment names the defect of a line, and a
 * sound program has what it prints after the colon in its title.
 */
class CheckerIT {
  private static final Duration LIMIT = Duration.ofMinutes(1);
  private static final Pattern DEFECT = Pattern.compile("(?://|!) ([A-Z_]+)$");

  private static LocalSite site;

  @BeforeAll
  static void open() throws IOException {
    site =
        new LocalSite(
            new SiteOptions(
                2, Map.of(), Optional.empty(), Optional.empty(), SandboxOptions.DEFAULT),
            note -> {});
  }

  @AfterAll
  static void close() throws IOException {
    site.close();
  }

  @TestFactory
  Stream<DynamicTest> eachProgramHasItsDefectsAndNoOthers() {
    return Stream.of(
            "plain.c gcc-12",
            "plain.c clang-19",
            "openmp.c gcc-12 -fopenmp",
            "openmp.c clang-16 -fopenmp",
            "openmp.cpp g++-12 -fopenmp",
            "openmp.cpp clang++-16 -fopenmp",
            "openacc.c gcc-12 -fopenacc",
            "directives.f90 gfortran-12 -fopenmp -fopenacc",
            "directives.f90 flang-new-19 -fopenmp -fopenacc",
            "fixed.f gfortran-12 -fopenmp",
            "kernels.cu nvcc",
            "kernels.hip clang++-19 --offload-arch=gfx90a")
        .map(Text::words)
        .flatMap(
            words ->
                Splitter.on("==== ")
                    .omitEmptyStrings()
                    .splitToStream(
                        Text.resource(CheckerIT.class, "/checks/" + words.get(0) + ".txt"))
                    .map(
                        program ->
                            DynamicTest.dynamicTest(
                                words + ": " + program.lines().findFirst().orElseThrow(),
                                () -> check(words, program))));
  }

  private static void check(List<String> words, String titled) throws Exception {
    String title = titled.lines().findFirst().orElseThrow();
    String text = titled.substring(title.length() + 1);
    Examination examined = examine(words, text);
    Set<String> expected = new TreeSet<>();
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      int line = i + 1;
      Text.find(DEFECT, lines.get(i))
          .ifPresent(found -> expected.add(found.group(1) + " in " + line));
    }
    String name = words + " " + title;
    assertEquals(Optional.empty(), examined.run().obstacle(), name);
    assertEquals(
        expected,
        examined.findings().stream()
            .map(it -> it.defect() + " in " + it.places().get(0).line())
            .collect(toCollection(TreeSet::new)),
        name + examined.findings());
    if (expected.isEmpty()) {
      assertEquals(
          title.replaceFirst(".*: ", ""),
          examined.run().ended().orElseThrow().last().printed().strip(),
          name);
    }
  }

  @Test
  void whatIsNotModelledIsNamed() throws Exception {
    String text =
        "struct S { int *p; };\n#pragma omp declare mapper(struct S s) map(s.p[0:1])\nint main(void) {}\n";
    assertEquals(
        Optional.of("the checker does not know `mapper`"),
        examine(List.of("a.c", "clang-16", "-fopenmp"), text).run().obstacle());
  }

  @Test
  void aFileWithCarriageReturnsAndAByteOrderMarkHasTheSameLines() throws Exception {
    String start = "\u00ef\u00bb\u00bf";
    String c =
        "int n;\r\nint main(void) {\r\n#pragma omp parallel \\\r\n for\r\nfor (int i = 0; i < 9; i++)\r\nn = i;\r\n}\r\n";
    String fortran =
        "PROGRAM P\r\nINTEGER N\r\n!$OMP PARALLEL &\r\n!$OMP DO\r\nDO I = 1, 9\r\nN = I\r\nEND DO\r\nEND\r\n";
    for (Examination examined :
        List.of(
            examine(List.of("a.c", "gcc-12", "-fopenmp"), start + c),
            examine(List.of("a.f90", "gfortran-12", "-fopenmp"), start + fortran))) {
      assertEquals(
          List.of("RACE 6"),
          Lists.transform(
              examined.findings(), it -> it.defect() + " " + it.places().get(0).line()));
    }
  }

  /** The words are the file's name, the compiler, and its flags. */
  private static Examination examine(List<String> words, String text) throws Exception {
    Path folder = site.newFolder();
    Files.writeString(folder.resolve(words.get(0)), "");
    Command command =
        FamilyTable.parse(
            Stream.concat(words.stream().skip(1), Stream.of(words.get(0))).toList(), folder);
    InterestingnessTest test =
        new InterestingnessTest(
            Optional.of(command),
            Bundle.of(command.sources()),
            Map.of(),
            List.of(Compiler.step(command)),
            Optional.of(Step.program(List.of("./a.out"), Map.of())),
            TestScript.SUCCESS,
            Optional.empty(),
            LIMIT);
    return Examination.of(
        new Checker(Compiler.ask(command, site, LIMIT), test, Optional.empty()),
        test,
        Source.of(text));
  }
}
