package offcut.experiment.advice;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.Markdown;
import offcut.core.Source;
import offcut.core.Span;
import offcut.core.Text;
import offcut.experiment.Experiment;
import offcut.experiment.Investigation;
import offcut.experiment.Investigation.Original;
import offcut.experiment.ReducedCase;
import offcut.experiment.VariantRunner;
import offcut.lang.api.SourceChange;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.Place;
import offcut.store.format.ManifestJson;
import offcut.store.format.ReportJson;
import offcut.store.format.ReportJson.Workaround;
import offcut.toolchain.Variant;
import offcut.toolchain.Variant.Axis;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;

/**
 * Finds small changes under which the user's unreduced input passes. Each is first tried on the
 * result, where that is cheap.
 */
public final class Workarounds implements Experiment {
  private static final String FIELD = "workarounds";
  private static final int WANTED = 5;

  /** One change, as the test and the source that it makes. */
  private record Candidate(
      String description, String caveat, InterestingnessTest test, Source source) {}

  @Override
  public Map<String, ?> emptyJson() {
    return Map.of(FIELD, List.of());
  }

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    if (investigation.original().isEmpty()) {
      return Result.NOTHING;
    }
    Original original = investigation.original().get();
    List<Candidate> candidates = new ArrayList<>(ofFlags(investigation, original));
    candidates.addAll(ofSource(investigation, original));
    candidates.addAll(ofVariants(investigation, original));
    // What changes the program's meaning or leaves the GPU unused is the last resort.
    candidates.sort(comparing(candidate -> !candidate.caveat.isEmpty()));

    List<Workaround> found = new ArrayList<>();
    original
        .place()
        .flatMap(Place::workaround)
        .ifPresent(sentence -> found.add(new Workaround(Markdown.text(sentence), List.of(), "")));
    for (List<Candidate> group : Lists.partition(candidates, investigation.executor().jobs())) {
      if (found.size() < WANTED && investigation.budget().allows("some workarounds")) {
        investigation
            .executor()
            .filter(group, it -> investigation.variants().run(it.test, it.source).passes())
            .forEach(
                it ->
                    found.add(
                        new Workaround(
                            it.description,
                            it.source.equals(original.source())
                                ? it.test.command().orElseThrow().onOriginals()
                                : List.of(),
                            it.caveat)));
      }
    }
    List<String> items =
        found.stream()
            .map(
                one -> one.description() + "." + (one.caveat().isEmpty() ? "" : " " + one.caveat()))
            .toList();
    List<String> section =
        List.of(
            "## Workarounds",
            "Each of these made the unreduced program pass. The narrowest is first.",
            items.stream().map("- "::concat).collect(joining("\n")));
    String first = items.stream().findFirst().orElse("No workaround was found.");
    return new Result(
        found.isEmpty() ? List.of() : section,
        Map.of(FIELD, found),
        Map.of(),
        found.isEmpty() ? List.of() : List.of("Workaround: " + first.replace("`", "")),
        Stream.concat(
                original.place().stream()
                    .map(place -> "**In the original:** " + Markdown.text(place.describe()) + "."),
                Stream.of("**Meanwhile:** " + first))
            .toList());
  }

  private static List<Candidate> ofFlags(Investigation investigation, Original original)
      throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    Command command = reduced.test().command().orElseThrow();
    // Most often none of the usual flags helps, which one build with all of them shows. A library
    // may be missing, so each is tried alone.
    List<List<String>> workarounds =
        new ArrayList<>(investigation.compiler().family().variants().workarounds(command));
    Predicate<List<String>> isLibrary =
        flags ->
            command
                .dialect()
                .options()
                .flag(List.of(flags.get(0).replaceFirst(".*=", "")))
                .is(Role.LIBRARY);
    List<String> together =
        workarounds.stream().filter(isLibrary.negate()).flatMap(List::stream).toList();
    if (together.isEmpty()
        || !investigation
            .variants()
            .run(reduced.test().compiling(command.plus(together)), reduced.source())
            .passes()) {
      workarounds.removeIf(isLibrary.negate());
    }
    workarounds.removeIf(
        isLibrary.and(flags -> investigation.blame().stage() != Blame.Stage.LINKER));
    List<List<String>> sets =
        Stream.concat(investigation.blame().fixingFlags().stream().limit(2), workarounds.stream())
            .distinct()
            .toList();
    List<List<String>> fixing =
        investigation
            .executor()
            .filter(
                sets,
                flags ->
                    investigation.budget().allows("some workarounds")
                        && investigation
                            .variants()
                            .run(reduced.test().compiling(command.plus(flags)), reduced.source())
                            .passes());
    Command users = original.test().command().orElseThrow();
    return fixing.stream()
        .map(
            flags ->
                new Candidate(
                    "Add " + Markdown.cell(String.join(" ", flags)),
                    caveatOf(flags, users),
                    original.test().compiling(users.plus(flags)),
                    original.source()))
        .toList();
  }

  private static List<Candidate> ofSource(Investigation investigation, Original original)
      throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    String text = original.source().text();
    List<Candidate> candidates = new ArrayList<>();
    for (SourceChange change :
        reduced
            .language()
            .workarounds(
                original.source(),
                reduced.source(),
                reduced.constraints(),
                investigation.compiler().family())) {
      int offset = change.edit().splices().get(0).start();
      Span file = Bundle.fileAround(text, offset);
      int index =
          Math.max(0, original.test().files().split(text).indexOf(original.source().text(file)));
      int line = 1 + CharMatcher.is('\n').countIn(text.substring(file.start(), offset));
      String place =
          Markdown.cell(
              original.test().command().orElseThrow().origin().sources().get(index).getFileName()
                  + ":"
                  + line);
      candidates.add(
          new Candidate(
              change.description() + " at " + place,
              change.changesMeaning() ? "This may change what the program computes." : "",
              original.test(),
              original.source().apply(change.edit())));
    }
    return candidates;
  }

  /**
   * Of the table's rows that pass: the highest level, then the other compilers and GPUs, the newest
   * first.
   */
  private static List<Candidate> ofVariants(Investigation investigation, Original original)
      throws InterruptedException {
    List<Candidate> candidates = new ArrayList<>();
    List<Variant> passing =
        Lists.reverse(investigation.cells()).stream()
            .filter(cell -> cell.outcome() == ReportJson.Result.PASSES)
            .map(cell -> new ManifestJson.VariantJson(cell.vary(), cell.value()).toVariant())
            .sorted(
                comparingInt(
                    variant ->
                        List.of(Axis.FLAG, Axis.OPT, Axis.COMPILER, Axis.ARCH, Axis.OFFLOAD)
                            .indexOf(variant.vary())))
            .toList();
    for (Variant variant : passing) {
      // A compile that only passes through llc is no command that the user could run.
      if (investigation.variants().prepare(variant, original.test())
              instanceof VariantRunner.Setup.Ready ready
          && ready.test().steps().size() == 1
          && !ready.test().equals(original.test())) {
        String value = Markdown.cell(variant.value().replaceFirst("^without ", ""));
        String description =
            switch (variant.vary()) {
              case FLAG -> (variant.value().startsWith("without ") ? "Leave out " : "Add ") + value;
              case OPT -> "Compile with " + value;
              case COMPILER -> "Use " + value;
              case ARCH -> "Compile for " + value;
              case OFFLOAD -> "Turn offload off";
            };
        String caveat =
            variant.vary() == Axis.OFFLOAD
                ? "This leaves the GPU unused."
                : variant.vary() == Axis.ARCH
                    ? "This needs a GPU that runs such code."
                    : caveatOf(
                        Text.words(variant.value()), original.test().command().orElseThrow());
        candidates.add(new Candidate(description, caveat, ready.test(), original.source()));
      }
    }
    return candidates;
  }

  private static String caveatOf(List<String> flags, Command command) {
    return command.dialect().options().split(flags).stream()
            .anyMatch(flag -> flag.is(Role.FLOATING_POINT))
        ? "This changes how floating-point code behaves."
        : "";
  }
}
