package offcut.triage.cmake;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.exec.Outcome;

/** One test of a CMake build, with the properties that say how to run and judge it. */
record CTest(String name, List<String> command, ObjectNode properties) {
  /** What CTest makes of a run. */
  enum Result {
    PASSED,
    FAILED,
    SKIPPED
  }

  private static final String FOLDER = "WORKING_DIRECTORY";
  private static final String BEFORE = "OFFCUT_BEFORE";
  private static final String PASS = "PASS_REGULAR_EXPRESSION";
  private static final String FAIL = "FAIL_REGULAR_EXPRESSION";
  private static final String SKIP = "SKIP_REGULAR_EXPRESSION";

  Path folder() {
    return Path.of(properties.path(FOLDER).asText());
  }

  Optional<Duration> timeout() {
    long millis = (long) (1000 * properties.path("TIMEOUT").asDouble());
    return millis == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(millis));
  }

  List<Path> requiredFiles() {
    return texts("REQUIRED_FILES").stream().map(folder()::resolve).toList();
  }

  boolean isDisabled() {
    return properties.path("DISABLED").asBoolean();
  }

  boolean isMeantToFail() {
    return properties.path("WILL_FAIL").asBoolean();
  }

  CTest plus(List<String> more) {
    return running(Stream.concat(command.stream(), more.stream()).toList());
  }

  CTest running(List<String> other) {
    return new CTest(name, other, properties);
  }

  CTest in(Path other) {
    return new CTest(name, command, properties.deepCopy().put(FOLDER, other.toString()));
  }

  /** The same test, with command lines that run before it in its folder. */
  CTest after(List<List<String>> lines) {
    String script =
        lines.stream().map(line -> ShellWords.join(line) + " >/dev/null 2>&1; ").collect(joining());
    return lines.isEmpty()
        ? this
        : new CTest(name, command, properties.deepCopy().put(BEFORE, script));
  }

  CTest withFixturesOf(CTest other) {
    return other.properties.has(BEFORE)
        ? new CTest(
            name, command, properties.deepCopy().put(BEFORE, other.properties.get(BEFORE).asText()))
        : this;
  }

  /** The command's first word, which CTest looks for in the test's folder and then on PATH. */
  Optional<Path> executable() {
    String first = command.get(0);
    return Executables.find(folder().resolve(first).toString())
        .or(() -> first.contains("/") ? Optional.empty() : Executables.find(first));
  }

  /** The command with each word replaced, behind {@code env} if the test changes variables. */
  List<String> line(UnaryOperator<String> replacement) {
    List<String> modifications = texts("ENVIRONMENT_MODIFICATION");
    var environment = TestEnvironment.of(texts("ENVIRONMENT"), modifications, System.getenv());
    List<String> words = new ArrayList<>(command);
    words.replaceAll(replacement);
    String first = words.get(0);
    if (!first.contains("/") && Files.isRegularFile(folder().resolve(first))) {
      words.set(0, "./" + first);
    } else if (!first.contains("/") && environment.changes().containsKey("PATH")) {
      // The test's own PATH has no say in which program starts.
      executable().ifPresent(found -> words.set(0, found.toString()));
    }
    // GoogleTest's report would go into the build.
    words.removeIf(word -> word.startsWith("--gtest_output="));
    words.addAll(0, environment.prefix());
    if (properties.has(BEFORE)) {
      return ShellWords.inShell(
          properties.get(BEFORE).asText() + "exec \"$@\"", words.toArray(String[]::new));
    }
    return words;
  }

  /** Whether the result depends on what the test prints. */
  boolean readsOutput() {
    return Stream.of(PASS, FAIL, SKIP).anyMatch(property -> !texts(property).isEmpty());
  }

  /** The result of a run that exited. One that a signal or a limit ends has always failed. */
  Result resultOfExit(Outcome run) {
    // CTest reads lines, which a NUL ends too, and puts a plain newline after each.
    String lines = run.output().replaceAll("(?<!\r)\r*+[\n\0]", "\n");
    String output = lines.isEmpty() || lines.endsWith("\n") ? lines : lines + "\n";
    if (run.status() == properties.path("SKIP_RETURN_CODE").asInt(-1) || matches(SKIP, output)) {
      return Result.SKIPPED;
    }
    boolean isGood = texts(PASS).isEmpty() ? run.status() == 0 : matches(PASS, output);
    return (isGood && !matches(FAIL, output)) != isMeantToFail() ? Result.PASSED : Result.FAILED;
  }

  /** For CTest, an expression that is not valid matches nothing. */
  private boolean matches(String property, String output) {
    return texts(property).stream()
        .flatMap(regex -> CMakeRegex.compile(Text.encode(regex)).stream())
        .anyMatch(pattern -> pattern.matcher(output).find());
  }

  List<String> texts(String property) {
    return Streams.stream(properties.path(property)).map(JsonNode::asText).toList();
  }
}
