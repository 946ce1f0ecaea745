package offcut;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import offcut.exec.Folders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The layers of docs/design.md. */
class LayeringTest {
  /** A package, with those below it, uses only itself and the packages of later rows. */
  private static final List<String> ROWS =
      List.of(
          "cli",
          "triage",
          "session",
          "build input reduce report",
          "experiment trace",
          "detect",
          "check",
          "lang",
          "store",
          "oracle search",
          "toolchain",
          "exec",
          "core");

  private static final int MOST_FILES = 20;

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("offcut");

  /** What uses what, where {@code node} names the node of each class. */
  private static MutableGraph<String> graph(Function<JavaClass, String> node) {
    MutableGraph<String> graph = GraphBuilder.directed().build();
    for (JavaClass user : PRODUCT) {
      for (Dependency use : user.getDirectDependenciesFromSelf()) {
        JavaClass used = use.getTargetClass().getBaseComponentType();
        if (used.getName().startsWith("offcut.") && !node.apply(user).equals(node.apply(used))) {
          graph.putEdge(node.apply(user), node.apply(used));
        }
      }
    }
    return graph;
  }

  private static List<String> inCycles(MutableGraph<String> graph) {
    return graph.nodes().stream()
        .filter(
            node ->
                graph.successors(node).stream()
                    .anyMatch(next -> Graphs.reachableNodes(graph, next).contains(node)))
        .toList();
  }

  private static int rowOf(String top) {
    int row = Iterables.indexOf(ROWS, names -> List.of(names.split(" ")).contains(top));
    assertTrue(row >= 0, top + " has no row");
    return row;
  }

  @Test
  void packagesUseOnlyLaterRows() {
    graph(type -> type.getName().split("\\.")[1])
        .edges()
        .forEach(use -> assertTrue(rowOf(use.source()) < rowOf(use.target()), use::toString));
  }

  @Test
  void noPackagesFormACycle() {
    assertEquals(List.of(), inCycles(graph(JavaClass::getPackageName)));
  }

  @Test
  void noFilesOfARunFormACycle() {
    List<String> files = inCycles(graph(type -> type.getName().replaceFirst("\\$.*", "")));

    assertEquals(
        List.of(),
        files.stream().filter(name -> name.matches("offcut\\.(session|reduce)\\..*")).toList());
  }

  @Test
  void noPackageIsLarge() throws IOException {
    Multimaps.index(Folders.filesUnder(Path.of("src/main/java")), Path::getParent)
        .asMap()
        .forEach(
            (folder, files) ->
                assertTrue(files.size() <= MOST_FILES, folder + " has " + files.size() + " files"));
  }

  /** Each member of a seam is known only to its own package, its table, and these. */
  @ParameterizedTest
  @CsvSource({
    "offcut.lang.c, offcut\\.(lang\\.LanguageTable|cli\\.(ParseCommand|Main))",
    "offcut.lang.fortran, offcut\\.lang\\.LanguageTable",
    "offcut.lang.llvm, offcut\\.lang\\.LanguageTable",
    "offcut.lang.text, offcut\\.lang\\.LanguageTable",
    "offcut.toolchain.clang, offcut\\.toolchain\\.(FamilyTable|(amd|intel|cray|flang|llvm)\\..*)",
    "offcut.toolchain.gcc, offcut\\.toolchain\\.FamilyTable",
    "offcut.toolchain.nvcc, offcut\\.toolchain\\.FamilyTable"
  })
  void membersAreReachedThroughTheirTables(String member, String users) {
    noClasses()
        .that()
        .resideOutsideOfPackage(member + "..")
        .and()
        .haveNameNotMatching(users)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(member + "..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheSyntaxSeesAntlr() {
    noClasses()
        .that()
        .resideOutsideOfPackage("offcut.lang.*.syntax..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.antlr..", "offcut.lang.*.syntax.grammar..")
        .check(PRODUCT);
  }

  @Test
  void theSearchKnowsNoCompiler() {
    noClasses()
        .that()
        .resideInAPackage("offcut.search..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("offcut.toolchain..")
        .check(PRODUCT);
  }
}
