package offcut.triage.cmake;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Follows CTest's fixtures and {@code DEPENDS}. Each test has a folder of its own, so what it needs
 * is run there first.
 */
final class Fixtures {
  private Fixtures() {}

  /** The same tests, each with the command lines that must run before it. */
  static List<CTest> attach(List<CTest> tests, Project project)
      throws IOException, InterruptedException {
    List<CTest> prepared = new ArrayList<>();
    for (CTest test : tests) {
      Set<CTest> earlier = new LinkedHashSet<>();
      collect(test, tests, new HashSet<>(List.of(test)), earlier);
      List<List<String>> lines = new ArrayList<>();
      for (CTest first : earlier) {
        Optional<TestProgram> program = TestProgram.of(first, project);
        lines.add(
            program.isPresent() && program.get().canBeBuilt()
                ? program.get().line(program.get().copy().toString())
                : first.line(word -> word));
      }
      prepared.add(test.after(lines));
    }
    return prepared;
  }

  private static void collect(CTest test, List<CTest> tests, Set<CTest> seen, Set<CTest> earlier) {
    List<String> fixtures = test.texts("FIXTURES_REQUIRED");
    List<String> names = test.texts("DEPENDS");
    for (CTest other : fixtures.isEmpty() && names.isEmpty() ? List.<CTest>of() : tests) {
      boolean isNeeded =
          names.contains(other.name())
              || !Collections.disjoint(fixtures, other.texts("FIXTURES_SETUP"));
      if (isNeeded && !other.isDisabled() && seen.add(other)) {
        collect(other, tests, seen, earlier);
        earlier.add(other);
      }
    }
  }
}
