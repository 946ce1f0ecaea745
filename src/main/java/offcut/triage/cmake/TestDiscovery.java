package offcut.triage.cmake;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.build.BuildCommand;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Step;
import offcut.store.SourceFiles;
import offcut.triage.survey.SurveyRunner;

/**
 * How {@code gtest_discover_tests} and its kin get the tests of a program. Until that is built,
 * CTest lists only a placeholder, so offcut runs the same script on its own copy of the program.
 *
 * @param variables what the build defines for the script
 */
record TestDiscovery(String script, Map<String, String> variables) {
  private static final Pattern PLACEHOLDER = Pattern.compile("^(.+)_NOT_BUILT(-\\p{XDigit}+)?$");
  private static final Pattern SCRIPT = Pattern.compile("include\\(\"(.+AddTests\\.cmake)\"\\)");
  private static final Pattern ARGUMENT = Pattern.compile("(?s)(\\w+) +\\[==\\[(.*?)\\]==\\]");
  private static final Pattern DEFINITION = Pattern.compile("(?s)^(\\w+)=(.*)");
  private static final String PROGRAM = "TEST_EXECUTABLE";
  private static final String FOLDER = "TEST_WORKING_DIR";
  private static final String FOUND = "offcut-tests.cmake";

  /** The tests that a placeholder stands for, or else the test itself. */
  static List<CTest> expand(CTest test, Project project, SurveyRunner runner)
      throws IOException, InterruptedException {
    Optional<String> target = Text.find(PLACEHOLDER, test.name()).map(found -> found.group(1));
    List<TestDiscovery> all = target.isEmpty() ? List.of() : of(target.get(), test, project);
    List<CTest> tests = new ArrayList<>(all.isEmpty() ? List.of(test) : List.of());
    for (TestDiscovery discovery : all) {
      tests.addAll(discovery.run(target.orElseThrow(), test, project, runner));
    }
    return tests;
  }

  /** The call is in the file that the placeholder names, or is a step after the target's link. */
  private static List<TestDiscovery> of(String target, CTest placeholder, Project project)
      throws IOException, InterruptedException {
    List<TestDiscovery> all = new ArrayList<>();
    String file = placeholder.command().get(0);
    if (file.endsWith(".cmake")) {
      String text = Text.decode(SourceFiles.read(Path.of(file)));
      List<MatchResult> arguments = ARGUMENT.matcher(text).results().toList();
      Text.find(SCRIPT, text).ifPresent(script -> all.add(of(script.group(1), arguments)));
    } else {
      for (BuildCommand command : project.commands()) {
        List<String> words = command.words();
        if (words.contains("TEST_TARGET=" + target)) {
          var definitions = words.stream().flatMap(word -> Text.find(DEFINITION, word).stream());
          all.add(of(words.get(words.size() - 1), definitions.toList()));
        }
      }
    }
    all.removeIf(discovery -> !discovery.variables.containsKey(PROGRAM));
    return all;
  }

  private static TestDiscovery of(String script, List<MatchResult> namesAndValues) {
    Map<String, String> variables = new LinkedHashMap<>();
    namesAndValues.forEach(pair -> variables.put(pair.group(1), pair.group(2)));
    return new TestDiscovery(script, variables);
  }

  /** A program that cannot be built, or cannot list its tests, is one test, which then says why. */
  private List<CTest> run(String target, CTest placeholder, Project project, SurveyRunner runner)
      throws IOException, InterruptedException {
    String original = variables.getOrDefault(PROGRAM, "");
    Path folder = placeholder.folder().resolve(variables.getOrDefault(FOLDER, ""));
    CTest whole = new CTest(target, List.of(original), placeholder.properties()).in(folder);
    Optional<TestProgram> program = TestProgram.of(whole, project);
    if (program.isEmpty() || !program.get().canBeBuilt()) {
      return List.of(whole);
    }
    String copy = program.get().copy().toString();
    Step step = runner.program(commandFor(copy), Optional.empty());
    Observation listed = runner.fetch(FOUND, program.get().data(), step);
    if (!listed.succeeded() || listed.file().isEmpty()) {
      return List.of(whole);
    }
    List<CTest> tests = new ArrayList<>();
    for (CTest test : TestList.addedBy(listed.file().get(), placeholder.folder(), runner)) {
      var words = test.command().stream().map(word -> word.equals(copy) ? original : word);
      tests.add(test.running(words.toList()).in(folder.resolve(test.folder()).normalize()));
    }
    return tests;
  }

  /** The script runs in a scratch folder, and within offcut's time limit in place of its own. */
  private List<String> commandFor(String program) {
    Map<String, String> own = new LinkedHashMap<>(variables);
    own.putAll(Map.of(PROGRAM, program, FOLDER, ".", "CTEST_FILE", FOUND));
    own.put("TEST_DISCOVERY_TIMEOUT", "86400");
    List<String> words = new ArrayList<>(List.of("cmake"));
    own.forEach((name, value) -> words.addAll(List.of("-D", name + "=" + value)));
    words.addAll(List.of("-P", script));
    return words;
  }
}
