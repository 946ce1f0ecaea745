package offcut.experiment.advice;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Location;
import offcut.core.Markdown;
import offcut.exec.IoSupplier;
import offcut.exec.ParallelExecutor;
import offcut.experiment.Experiment;
import offcut.experiment.Investigation;
import offcut.experiment.Investigation.Original;
import offcut.experiment.ReducedCase;
import offcut.experiment.WorkaroundList;
import offcut.lang.api.Constraints;
import offcut.lang.api.Language;
import offcut.lang.api.SourceChange;
import offcut.oracle.Place;
import offcut.store.format.ManifestJson;
import offcut.store.format.ReportJson;
import offcut.store.format.ReportJson.Nearby;
import offcut.store.format.ReportJson.Workaround;
import offcut.toolchain.Variant;
import offcut.toolchain.Variant.Axis;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.message.Diagnostics;

/**
 * Finds small changes under which the user's unreduced input passes, beside those that {@link
 * FirstAid} has found. What the other experiments have learnt of the result says which to try.
 */
public final class Workarounds implements Experiment {
  public static final String FIELD = "workarounds";
  private static final int WANTED = 5;
  private static final int MOST_SHOWN = 8;
  private static final int MOST_FOR_A_DIRECTIVE = 10;

  @Override
  public Map<String, ?> emptyJson() {
    return Map.of(FIELD, List.of());
  }

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    Original original = investigation.original().orElse(null);
    if (original == null) {
      return Result.NOTHING;
    }
    WorkaroundList list = original.workarounds();
    WorkaroundTester tester =
        new WorkaroundTester(
            original,
            investigation.variants(),
            () ->
                (list.all().size() < WANTED || !list.hasHarmless())
                    && investigation.budget().allows("some workarounds"));
    FlagChanges flags = new FlagChanges(tester, investigation.compiler());
    List<IoSupplier<?>> tries = new ArrayList<>();
    flagsThatFixResult(investigation).forEach(it -> tries.add(() -> tester.tryAdding(it)));
    sourceChanges(investigation, original)
        .forEach((file, change) -> tries.add(() -> tester.tryChange(file, change)));
    passingVariants(investigation).forEach(it -> tries.add(() -> flags.tryVariant(it)));
    flags.trySuggested();
    tryCompilingForDevice(tester);
    Optional<Location> place = original.place().map(Place::at);
    if (place.isPresent()) {
      trySimplerDirectives(place.get(), tester);
    }
    investigation.executor().map(tries, IoSupplier::get);
    flags.tryDropping();
    if (!list.hasHarmless()) {
      flags.tryHighestLevel();
    }
    if (!list.hasHarmless()) {
      flags.tryMacros();
    }
    boolean hadTime = !list.all().isEmpty() || investigation.budget().allows("some workarounds");
    return section(
        original.place(),
        list.all(),
        "No workaround was found" + (hadTime ? "." : " in the time."));
  }

  /** The report's lines on the place and the workarounds. */
  public static Result section(Optional<Place> place, List<Workaround> found, String ifNone) {
    List<String> items = found.stream().limit(MOST_SHOWN).map(Workarounds::sentenceOf).toList();
    List<String> opening = new ArrayList<>();
    place.ifPresent(
        it -> opening.add("**In the original:** " + Markdown.text(it.describe()) + "."));
    opening.add("**Meanwhile:** " + (items.isEmpty() ? ifNone : items.get(0)));
    List<String> markdown =
        List.of(
            "## Workarounds",
            "With each of these, the command that failed passes on the unreduced input.",
            items.stream().map("- "::concat).collect(joining("\n")));
    return new Result(
        items.size() < 2 ? List.of() : markdown,
        Map.of(FIELD, found),
        Map.of(),
        List.of(),
        opening);
  }

  /** In Markdown. */
  public static String sentenceOf(Workaround workaround) {
    return workaround.description()
        + "."
        + (workaround.caveat().isEmpty() ? "" : " " + workaround.caveat());
  }

  /**
   * Tries the simpler forms of the directives at a place, until one is found that means the same.
   */
  static void trySimplerDirectives(Location place, WorkaroundTester tester)
      throws InterruptedException {
    UsersFile file = place.line() > 0 ? UsersFile.at(place, tester.original()).orElse(null) : null;
    if (file == null) {
      return;
    }
    Command command = tester.command();
    List<SourceChange> changes =
        file.language(command)
            .simplerDirectives(
                file.source(), place.line(), new Constraints(command.isCpp(), true, false));
    for (SourceChange change : Iterables.limit(changes, MOST_FOR_A_DIRECTIVE)) {
      if (tester.tryChange(file, change) && change.cost() == SourceChange.Cost.SPEED) {
        return;
      }
    }
  }

  /** The section of a report for which the search has not been run to its end. */
  public static Result sectionSoFar(Optional<Place> place, List<Workaround> found) {
    return section(place, found, "No workaround has been found so far.");
  }

  /**
   * A symbol that only the device's link lacks is as a rule a function whose own file does not know
   * that device code calls it. Each compiler mangles names in its own way, so a name need only be
   * part of the symbol.
   */
  static void tryCompilingForDevice(WorkaroundTester tester) throws InterruptedException {
    String message = Ascii.toLowerCase(tester.original().test().signature());
    Command command = tester.command();
    if (tester.original().workarounds().hasHarmless()
        || !message.startsWith(Diagnostics.UNDEFINED_SYMBOL)
        || !command.has(Role.OPENMP, Role.OPENACC)) {
      return;
    }
    String symbol = message.substring(Diagnostics.UNDEFINED_SYMBOL.length());
    Predicate<String> isInSymbol =
        name ->
            symbol.matches(
                "(.*[^a-z]|_q\\w*p)?" + Pattern.quote(Ascii.toLowerCase(name)) + "\\w*(\\(.*)?");
    for (UsersFile file : UsersFile.sourcesOf(tester.original())) {
      List<SourceChange> changes =
          file.language(command)
              .compilingForDevice(
                  file.source(),
                  isInSymbol,
                  command.has(Role.OPENACC),
                  new Constraints(command.isCpp(), true, false));
      for (SourceChange change : changes) {
        if (tester.tryChange(file, change)) {
          return;
        }
      }
    }
  }

  /** Most often none of the usual flags helps, which one build with all of them shows. */
  private static List<List<String>> flagsThatFixResult(Investigation investigation)
      throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    Command command = reduced.test().command().orElseThrow();
    ParallelExecutor.Task<List<String>, Boolean> fixes =
        flags ->
            investigation.budget().allows("some workarounds")
                && investigation
                    .variants()
                    .run(reduced.test().compiling(command.plus(flags)), reduced.source())
                    .passes();
    List<List<String>> usual = investigation.compiler().family().variants().workarounds(command);
    List<String> together = usual.stream().flatMap(List::stream).toList();
    boolean someHelps =
        !investigation
            .executor()
            .filter(together.isEmpty() ? List.of() : List.of(together), fixes)
            .isEmpty();
    return investigation
        .executor()
        .filter(
            Stream.concat(
                    investigation.blame().fixingFlags().stream().limit(2),
                    usual.stream().filter(any -> someHelps))
                .distinct()
                .toList(),
            fixes);
  }

  /** The changes that the result suggests: its nearby changes, and attributes for its functions. */
  private static ListMultimap<UsersFile, SourceChange> sourceChanges(
      Investigation investigation, Original original) throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    Command command = original.test().command().orElseThrow();
    Optional<Location> place = original.place().map(Place::at).filter(it -> it.line() > 0);
    Optional<UsersFile> atPlace = place.flatMap(it -> UsersFile.at(it, original));
    ListMultimap<UsersFile, SourceChange> changes = LinkedListMultimap.create();
    for (UsersFile file :
        atPlace.map(List::of).orElseGet(() -> UsersFile.sourcesOf(original).subList(0, 1))) {
      Language language = file.language(command);
      changes.putAll(
          file,
          language.workarounds(
              file.source(),
              reduced.source(),
              reduced.constraints(),
              investigation.compiler().family()));
      List<Nearby> nearby = investigation.earlier(Nearby.class);
      if (atPlace.isPresent() && !nearby.isEmpty()) {
        changes.putAll(
            file,
            CarriedChanges.of(
                nearby,
                file,
                place.orElseThrow().line(),
                language.nearbyEdits(file.source(), reduced.constraints())));
      }
    }
    return changes;
  }

  /**
   * Of the table's rows that pass: the highest level, then other compilers and GPUs, the newest
   * first.
   */
  private static List<Variant> passingVariants(Investigation investigation) {
    List<Axis> order = List.of(Axis.FLAG, Axis.OPT, Axis.COMPILER, Axis.ARCH, Axis.OFFLOAD);
    return Lists.reverse(investigation.cells()).stream()
        .filter(cell -> cell.outcome() == ReportJson.Result.PASSES)
        .map(cell -> new ManifestJson.VariantJson(cell.vary(), cell.value()).toVariant())
        .sorted(comparingInt(variant -> order.indexOf(variant.vary())))
        .toList();
  }
}
