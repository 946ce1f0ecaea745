package offcut.check;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Sets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import offcut.core.Defect;
import offcut.core.Finding;
import offcut.core.Source;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.OutputComparison;
import offcut.oracle.ProgramCheck;
import offcut.oracle.ReferenceBuild;
import offcut.toolchain.Compiler;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a reduction's results valid. A candidate may have no problem more often than the best
 * result has it, so a check that the original fails is back as soon as the best result passes it.
 */
public final class ValidResults implements ProgramCheck {
  private static final String UNFINISHED = "unfinished";
  private static final String DISAGREES = "disagrees with the reference";

  /** The declaration of an array, or an address that is taken. Any Fortran matches too. */
  private static final Pattern POINTS_INTO_VARIABLE =
      Pattern.compile(
          "\\w[\\s>]+\\w+\\s*\\[|[=(,]\\s*&\\s*\\w|(?i:^\\s*end\\b)", Pattern.MULTILINE);

  private static final Variation ADDRESSES = Variation.QUICK.watchingAddresses();

  /** A source's problems: those in its text, and those of each build that it can be checked in. */
  private record Problems(
      String text, Multiset<Object> inText, Map<Variation, Multiset<Object>> inRuns) {}

  private final Checker checker;
  private final InterestingnessTest test;
  private final Supplier<Source> best;
  private final Source first;
  private final boolean isOfRounding;
  private final Cache<String, Optional<String>> expectations =
      CacheBuilder.newBuilder().maximumSize(100).build();

  /** The same check of the reference build, where that may compile other code. */
  private final Optional<ValidResults> ofReference;

  private @Nullable Problems ofBest;
  private Printout.@Nullable Gap firstGap;

  /** A failure of rounding must stay one, and no other may become one. */
  public ValidResults(
      Checker checker, InterestingnessTest test, Supplier<Source> best, boolean isOfRounding)
      throws InterruptedException {
    this.checker = checker;
    this.test = test;
    this.best = best;
    this.isOfRounding = isOfRounding;
    first = best.get();
    Optional<ReferenceBuild> other =
        test.reference().filter(good -> Conditionals.of(test, good).differIn(first.text()));
    if (other.isPresent()) {
      InterestingnessTest right = test.compiling(other.get().command().withSourceFolders());
      Compiler compiler =
          Compiler.ask(other.get().command(), checker.compiler().runner(), test.timeout());
      ofReference =
          Optional.of(
              new ValidResults(
                  new Checker(compiler, right, Optional.empty()), right, best, isOfRounding));
    } else {
      ofReference = Optional.empty();
    }
  }

  @Override
  public boolean accepts(Source candidate, Optional<String> expected) throws InterruptedException {
    expected.ifPresent(any -> expectations.put(candidate.text(), expected));
    if (ofReference.isPresent() && !ofReference.get().accepts(candidate, expected)) {
      return false;
    }
    Problems allowed = ofBest();
    if (!Multisets.containsOccurrences(allowed.inText, defectsIn(checker.inspect(candidate)))) {
      return false;
    }
    for (Map.Entry<Variation, Multiset<Object>> build : allowed.inRuns.entrySet()) {
      CheckedRun run = checker.run(candidate, build.getKey());
      if (!run.hasStarted()
          || !Multisets.containsOccurrences(
              build.getValue(), problemsOf(run, build.getKey(), expected))) {
        return false;
      }
    }
    // The best result could not be built for the checker, so it vouches for no defect.
    if (allowed.inRuns.isEmpty() && !checker.run(candidate, Variation.QUICK).findings().isEmpty()) {
      return false;
    }
    // An edit may have brought in the first array.
    return allowed.inRuns.containsKey(ADDRESSES)
        || !POINTS_INTO_VARIABLE.matcher(candidate.text()).find()
        || checker.run(candidate, ADDRESSES).findings().stream()
            .noneMatch(finding -> finding.defect() == Defect.BOUNDS);
  }

  @Override
  public Optional<String> forecast(Source candidate) throws InterruptedException {
    Multiset<Object> known = ofBest().inRuns.get(Variation.QUICK);
    if (known == null || known.contains(DISAGREES) || known.contains(UNFINISHED)) {
      return Optional.empty();
    }
    CheckedRun run = checker.run(candidate, Variation.QUICK);
    return run.observed().map(observed -> observed.last().printed());
  }

  private synchronized Problems ofBest() throws InterruptedException {
    Source source = best.get();
    if (ofBest == null || !ofBest.text.equals(source.text())) {
      Optional<String> expected = expectedOf(source);
      Map<Variation, Multiset<Object>> inRuns = new LinkedHashMap<>();
      for (Variation variation : buildsFor(source, expected)) {
        CheckedRun run = checker.run(source, variation);
        if (run.hasStarted()) {
          inRuns.put(variation, problemsOf(run, variation, expected));
        }
      }
      ofBest = new Problems(source.text(), defectsIn(checker.inspect(source)), inRuns);
    }
    return ofBest;
  }

  /**
   * One build is enough for most sources. The address sanitizer's serves for a program with no
   * directives, if it agrees with the reference. The other sees the heap's bounds by itself, and so
   * serves for a program with no arrays of its own.
   */
  private List<Variation> buildsFor(Source source, Optional<String> expected)
      throws InterruptedException {
    if (checker.isLowered()) {
      boolean needsBoth =
          POINTS_INTO_VARIABLE.matcher(source.text()).find()
              || !checker.run(source, Variation.QUICK).hasStarted();
      return needsBoth ? List.of(Variation.QUICK, ADDRESSES) : List.of(Variation.QUICK);
    }
    CheckedRun addresses = checker.run(source, ADDRESSES);
    boolean suffices =
        addresses.hasStarted() && !problemsOf(addresses, ADDRESSES, expected).contains(DISAGREES);
    return suffices ? List.of(ADDRESSES) : List.of(Variation.QUICK, ADDRESSES);
  }

  private Optional<String> expectedOf(Source source) throws InterruptedException {
    Optional<String> known = expectations.asMap().getOrDefault(source.text(), Optional.empty());
    if (known.isPresent() || test.reference().isEmpty()) {
      return known;
    }
    return Optional.of(
        checker
            .compiler()
            .runner()
            .run(test.request(source, test.reference().get().steps()))
            .last()
            .printed());
  }

  private Multiset<Object> problemsOf(
      CheckedRun run, Variation variation, Optional<String> expected) {
    Multiset<Object> problems = defectsIn(run.findings());
    boolean isCompared =
        expected.isPresent() && !(checker.isLowered() && variation.equals(ADDRESSES));
    if (run.ended().isEmpty()) {
      problems.add(UNFINISHED);
    } else if (isCompared
        && !run.agreesWith(expected.get(), test.reference().orElseThrow().comparison())) {
      problems.add(DISAGREES);
    }
    return problems;
  }

  private static Multiset<Object> defectsIn(List<Finding> findings) {
    return HashMultiset.create(Lists.transform(findings, Finding::defect));
  }

  @Override
  public boolean differsOtherwise(String printed, String expected) throws InterruptedException {
    Printout.Gap gap = gapOf(printed, expected);
    if (!isOfRounding) {
      return gap != Printout.Gap.FAR && firstGap() == Printout.Gap.FAR;
    }
    return firstGap() == Printout.Gap.FLUSHED
        ? gap != Printout.Gap.FLUSHED
        : gap == Printout.Gap.FAR && firstGap() != Printout.Gap.FAR;
  }

  private Printout.Gap gapOf(String printed, String expected) {
    OutputComparison comparison = test.reference().orElseThrow().comparison();
    return Printout.of(printed, comparison).gapTo(Printout.of(expected, comparison));
  }

  private synchronized Printout.Gap firstGap() throws InterruptedException {
    if (firstGap == null) {
      firstGap =
          gapOf(
              test.observe(first, checker.compiler().runner()).last().printed(),
              expectedOf(first).orElseThrow());
    }
    return firstGap;
  }

  /**
   * The same for checkpoints. Where the checker cannot build the program, it adds the vendor's
   * tools, which take too long for every test.
   */
  public ProgramCheck withDeviceTools() {
    DeviceTools tools = new DeviceTools(checker.compiler(), test);
    AtomicReference<Optional<Set<Defect>>> allowed = new AtomicReference<>(Optional.empty());
    Set<Source> passed = Sets.newConcurrentHashSet(List.of(first));
    return new ProgramCheck() {
      /** A run may go back to an earlier result, which can have more defects than the best one. */
      @Override
      public boolean accepts(Source candidate, Optional<String> expected)
          throws InterruptedException {
        if (!passed.contains(candidate) && isValid(candidate, expected)) {
          passed.add(candidate);
        }
        return passed.contains(candidate);
      }

      private boolean isValid(Source candidate, Optional<String> expected)
          throws InterruptedException {
        boolean isValid = ValidResults.this.accepts(candidate, expected);
        if (!isValid || !test.usesDevice() || ofBest().inRuns.containsKey(Variation.QUICK)) {
          return isValid;
        }
        Set<Defect> found = tools.defectsOf(candidate);
        Optional<Set<Defect>> earlier = requireNonNull(allowed.get());
        isValid =
            found.isEmpty()
                || (earlier.isPresent() ? earlier.get() : tools.defectsOf(first))
                    .containsAll(found);
        if (isValid) {
          allowed.set(Optional.of(found));
        }
        return isValid;
      }

      @Override
      public boolean differsOtherwise(String printed, String expected) throws InterruptedException {
        return ValidResults.this.differsOtherwise(printed, expected);
      }
    };
  }

  /** Forms of the best result that may lack one of its defects. They may no longer fail. */
  public List<Source> repairsOfBest() throws InterruptedException {
    Problems problems = ofBest();
    Source source = best.get();
    boolean hasDefects =
        !problems.inText.isEmpty()
            || problems.inRuns.values().stream()
                .flatMap(Multiset::stream)
                .anyMatch(Defect.class::isInstance);
    if (!hasDefects) {
      return List.of();
    }
    Map<String, Source> repairs = new LinkedHashMap<>();
    for (Finding finding : Examination.of(checker, test, source).findings()) {
      checker.repairs(source, finding).forEach(repair -> repairs.put(repair.text(), repair));
    }
    return List.copyOf(repairs.values());
  }

  /** How many defects the checks of a search find in a source. */
  public long defectsOf(Source source) throws InterruptedException {
    long count = checker.inspect(source).size();
    for (Variation variation : ofBest().inRuns.keySet()) {
      count += checker.run(source, variation).findings().size();
    }
    return count;
  }
}
