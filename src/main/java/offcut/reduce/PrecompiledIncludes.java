package offcut.reduce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.exec.ParallelExecutor;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.toolchain.Compiler;
import offcut.toolchain.family.Precompilation;

/**
 * Tests a source with the includes at its top precompiled, so that a test costs what the user's own
 * code does, and not what the library does.
 *
 * <p>A candidate that has lost an include is compiled plainly. Its other includes are precompiled
 * once they have come up a few times, as they do when that candidate has become the best.
 */
final class PrecompiledIncludes implements Oracle {
  private static final Pattern PREFIX = Pattern.compile("(?:(?:#(?:define|undef) .*\\n)*+#include .*\\n)++");
  private static final int SIGHTINGS_BEFORE_PRECOMPILING = 3;

  private final InterestingnessTest test;
  private final Precompilation.Recipe recipe;
  private final Path scratch;
  private final Runner runner;
  private final Multiset<String> sightings = HashMultiset.create();
  private final Map<String, Optional<InterestingnessTest>> precompiled = new HashMap<>();

  /** The test has the steps that compile a source plainly. */
  PrecompiledIncludes(InterestingnessTest test, Precompilation.Recipe recipe, Path scratch, Runner runner) {
    this.test = test;
    this.recipe = recipe;
    this.scratch = scratch;
    this.runner = runner;
  }

  /** The includes at the top of a text, with the macros between them. */
  static String prefixOf(String text) {
    Matcher prefix = PREFIX.matcher(text);
    return prefix.lookingAt() ? prefix.group() : "";
  }

  @Override
  public Verdict test(Source candidate) throws InterruptedException {
    String prefix = prefixOf(candidate.text());
    Optional<InterestingnessTest> faster = prefix.isEmpty() ? Optional.empty() : withPrecompiled(prefix);
    if (faster.isEmpty()) {
      return new TestOracle(test, runner).test(candidate);
    }
    // Blank lines keep the numbers in the compiler's errors true.
    String rest = CharMatcher.is('\n').retainFrom(prefix) + candidate.text().substring(prefix.length());
    return new TestOracle(faster.get(), runner).test(Source.of(rest));
  }

  private synchronized Optional<InterestingnessTest> withPrecompiled(String prefix) throws InterruptedException {
    sightings.add(prefix);
    if (!precompiled.containsKey(prefix) && (precompiled.isEmpty() || sightings.count(prefix) >= SIGHTINGS_BEFORE_PRECOMPILING)) {
      precompiled.put(prefix, precompile(prefix));
    }
    return precompiled.getOrDefault(prefix, Optional.empty());
  }

  private Optional<InterestingnessTest> precompile(String prefix) throws InterruptedException {
    Path header = scratch.resolve("includes-" + precompiled.size() + ".h");
    try {
      Files.writeString(header, prefix, ISO_8859_1);
    } catch (IOException diskIsFull) {
      return Optional.empty();
    }
    Precompilation commands = recipe.of(header.toString());
    Step compile = test.steps().get(0);
    List<Observation> builds =
        new ParallelExecutor(2).map(commands.builds(), build -> runner.run(test.request(Source.of(""), List.of(Compiler.step(build)))));
    return Optional.of(test.withSteps(commands.steps().stream().map(compile::running).toList(), test.run()))
        .filter(any -> builds.stream().allMatch(Observation::succeeded));
  }
}
