package offcut.experiment.advice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.exec.Step;
import offcut.experiment.ReducedCase;
import offcut.oracle.InterestingnessTest;
import offcut.store.ReproScript;
import offcut.toolchain.Compiler;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.Signature;
import offcut.toolchain.upstream.Upstream;

/**
 * Writes the script for {@code git bisect run}. It holds the steps of {@code repro.sh} and the
 * words of the failure, so a maintainer needs only the attachment, and no offcut.
 */
final class BisectScript {
  private static final Pattern SLOT = Pattern.compile("@(RECIPE|PROGRAMS|STEPS|SHOWS_FAILURE)@");
  private static final int SHORTEST_PHRASE = 4;

  private BisectScript() {}

  /** Nothing for a compiler with no public source. */
  static Optional<String> of(ReducedCase reduced, Compiler compiler, Blame blame) {
    Upstream project = compiler.family().upstream();
    Optional<String> recipe = project.buildRecipe(blame.job() == Blame.Job.DEVICE);
    if (recipe.isEmpty()) {
      return Optional.empty();
    }
    Command own = compiler.command();
    Set<String> programs = new TreeSet<>();
    Command built =
        own.editing(
            step -> {
              if (!step.dialect().equals(own.dialect())) {
                return step;
              }
              String name = project.programFor(step, own.hasFortranSource());
              programs.add(name);
              return step.by(name);
            });
    InterestingnessTest test = reduced.test().compiling(built);
    Optional<Step> run =
        test.run()
            .map(
                step -> {
                  List<String> words = new ArrayList<>(step.arguments());
                  compiler
                      .family()
                      .variants()
                      .ownTool(words.get(0))
                      .ifPresent(tool -> words.set(0, tool));
                  return step.running(words);
                });
    Map<String, String> slots =
        Map.of(
            "RECIPE", recipe.get(),
            "PROGRAMS", ShellWords.join(List.copyOf(programs)),
            "STEPS",
                ReproScript.forBisection(
                    test.withSteps(test.steps(), run), reduced.name(), reduced.environment()),
            "SHOWS_FAILURE", showsFailure(reduced, compiler));
    return Optional.of(
        SLOT.matcher(Text.resource(BisectScript.class, "bisect.sh"))
            .replaceAll(
                slot ->
                    Matcher.quoteReplacement(
                        Text.encode(requireNonNull(slots.get(slot.group(1)))))));
  }

  /** A shell command that succeeds if a run that has failed has failed as the result does. */
  private static String showsFailure(ReducedCase reduced, Compiler compiler) {
    Signature signature = reduced.test().failure().signature();
    if (reduced.test().failure().isHang()) {
      return "[ $status = 124 ]";
    } else if (reduced.test().comparesBuilds()) {
      return "[ $status = 1 ]";
    }
    // A build from source names other frames than a packaged one does, so any crash counts.
    List<String> markers = compiler.family().messages().crashMarkers();
    if (signature instanceof Signature.Crash || signature instanceof Signature.StackOverflow) {
      return grep(Stream.concat(markers.stream(), Stream.of("Stack dump")).distinct().toList());
    }
    String output = reduced.transcript().output();
    List<String> phrases =
        signature instanceof Signature.UserPattern pattern
            ? Text.find(Pattern.compile(pattern.regex(), Pattern.MULTILINE), output).stream()
                .flatMap(found -> found.group().lines().limit(1))
                .toList()
            : signature.quotesOutput() ? phrasesOf(signature.text(), output) : List.of();
    return phrases.isEmpty()
        ? "true"
        : phrases.stream().map(it -> grep(List.of(it))).collect(joining(" && "));
  }

  /** The longest runs of a signature's words that the output has as they stand. */
  private static List<String> phrasesOf(String signature, String output) {
    List<String> phrases = new ArrayList<>();
    // An internal error's place in the compiler's source moves from commit to commit.
    for (String piece :
        Splitter.onPattern("\\b(NAME|ADDRESS|NODE|FILE|N)\\b|, at \\S+").split(signature)) {
      String run = "";
      for (String word : Text.words(piece.strip())) {
        boolean goesOn = !run.isEmpty() && output.contains(run + " " + word);
        phrases.add(goesOn ? "" : run);
        run = goesOn ? run + " " + word : output.contains(word) ? word : "";
      }
      phrases.add(run);
    }
    return phrases.stream().filter(it -> it.length() >= SHORTEST_PHRASE).toList();
  }

  private static String grep(List<String> anyOf) {
    return anyOf.stream()
        .map(text -> "-e " + ShellWords.quote(text))
        .collect(joining(" ", "grep -aqF ", " \"$log\""));
  }
}
