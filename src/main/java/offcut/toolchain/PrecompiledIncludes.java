package offcut.toolchain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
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
import offcut.exec.Observation;
import offcut.exec.ParallelExecutor;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.toolchain.job.Precompilation;

/**
 * Compiles a source with the includes at its top precompiled, so that a test costs what the user's
 * own code does, and not what the library does.
 *
 * <p>A candidate that has lost an include is compiled plainly. Its other includes are precompiled
 * once they have come up a few times, as they do when that candidate has become the best.
 */
public final class PrecompiledIncludes implements Runner {
  private static final Pattern PREFIX =
      Pattern.compile("(?:(?:#(?:define|undef) .*\\n)*+#include .*\\n)++");
  private static final int SIGHTINGS_BEFORE_PRECOMPILING = 3;

  private final String file;
  private final Precompilation.Recipe recipe;
  private final Runner runner;
  private final Multiset<String> sightings = HashMultiset.create();

  /** The steps for each set of includes. None where those could not be precompiled. */
  private final Map<String, List<List<String>>> stepsByPrefix = new HashMap<>();

  /** The runner must have a scratch folder, or else all is compiled plainly. */
  public PrecompiledIncludes(String file, Precompilation.Recipe recipe, Runner runner) {
    this.file = file;
    this.recipe = recipe;
    this.runner = runner;
  }

  /** The includes at the top of a text, with the macros between them. */
  public static String prefixOf(String text) {
    Matcher prefix = PREFIX.matcher(text);
    return prefix.lookingAt() ? prefix.group() : "";
  }

  @Override
  public Observation run(Request request) throws InterruptedException {
    String text = request.files().getOrDefault(file, "");
    String prefix = prefixOf(text);
    List<List<String>> steps =
        prefix.isEmpty() || request.files().size() > 1 ? List.of() : stepsFor(prefix, request);
    if (steps.isEmpty()) {
      return runner.run(request);
    }
    // Blank lines keep the numbers in the compiler's errors true.
    String rest = CharMatcher.is('\n').retainFrom(prefix) + text.substring(prefix.length());
    return runner.run(
        request.running(
            Map.of(file, rest),
            Lists.transform(steps, request.steps().get(0)::running).stream().toList()));
  }

  private synchronized List<List<String>> stepsFor(String prefix, Request request)
      throws InterruptedException {
    sightings.add(prefix);
    if (!stepsByPrefix.containsKey(prefix)
        && (stepsByPrefix.isEmpty() || sightings.count(prefix) >= SIGHTINGS_BEFORE_PRECOMPILING)) {
      Optional<Path> folder = runner.scratchFolder();
      stepsByPrefix.put(
          prefix,
          folder.isPresent()
              ? precompile(prefix, folder.get().resolve("includes.h"), request)
              : List.of());
    }
    return stepsByPrefix.getOrDefault(prefix, List.of());
  }

  private List<List<String>> precompile(String prefix, Path header, Request request)
      throws InterruptedException {
    try {
      Files.writeString(header, prefix, ISO_8859_1);
    } catch (IOException diskIsFull) {
      return List.of();
    }
    Precompilation commands = recipe.of(header.toString());
    List<Observation> builds =
        new ParallelExecutor(commands.builds().size())
            .map(
                commands.builds(),
                build -> runner.run(request.running(Map.of(), List.of(Compiler.step(build)))));
    return builds.stream().allMatch(Observation::succeeded) ? commands.steps() : List.of();
  }
}
