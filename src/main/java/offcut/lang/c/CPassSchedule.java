package offcut.lang.c;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Progress;
import offcut.core.Proposal;
import offcut.core.Size;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.api.PassListing;
import offcut.lang.api.PassListing.Tier;
import offcut.lang.api.PassOptions;
import offcut.lang.api.PassSchedule;
import offcut.lang.c.analysis.GainEstimator;
import offcut.lang.c.analysis.ValidityCheck;
import offcut.lang.c.edit.Layout;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.PassTable;
import offcut.lang.c.passes.rewrite.Instantiate;
import offcut.lang.c.slice.Slicer;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.types.Facts;
import offcut.search.Plan;
import offcut.search.Search;
import org.jspecify.annotations.Nullable;

/**
 * The schedule for C. The passes run on the user's own code first, since one of its statements may
 * depend on a whole library, and then on everything, to a fixpoint. Whenever much has become
 * unused, a slice removes it in one test. Very long lists are halved before any pass sees them.
 */
final class CPassSchedule extends PassSchedule<Program> {
  /** Up to this many tokens, rewrites that grow the source are tried too. */
  private static final int SMALL = 1000;

  /** Above this many tokens, the finer passes cost more to plan than they gain. */
  private static final int HUGE = 60_000;

  /** The finer passes also wait while one list holds this many declarations of the user's. */
  private static final int CROWDED = 1000;

  /** A finer pass may pair each declaration of a name with all its others, or with all its uses. */
  private static final int MOST_OVERLOADS = 500;

  /**
   * A pass that changes every use of a name for each of its uses would take quadratic time. So a
   * plan takes no more splices from one pass than this for each token, and the rest wait for a
   * smaller source.
   */
  private static final int MOST_SPLICES_PER_TOKEN = 20;

  /** While headers remain, a fine edit of the user's code must free this share of all tokens. */
  private static final double LEAST_SHARE = 0.005;

  /** The compiler is asked for the types of a source of up to this many tokens. */
  private static final int MOST_INSTANTIATED = 20_000;

  private static final int DETOUR_PATIENCE = 30;
  private static final int LAST_RESORT_PATIENCE = 150;

  /**
   * Finds the front end to ask for types, which costs runs of the driver. A test script has none.
   */
  @FunctionalInterface
  interface FrontEndFinder {
    Optional<Facts.FrontEnd> find() throws InterruptedException;
  }

  private final Constraints constraints;

  private final FrontEndFinder frontEnd;
  private final Slicer slicer;
  private final Set<Long> triedDetours = new HashSet<>();
  private @Nullable Program latest;
  private @Nullable Source instantiated;
  private int strictBelow = HUGE;

  CPassSchedule(
      Search search,
      Constraints constraints,
      PassOptions options,
      FrontEndFinder frontEnd,
      Progress progress) {
    super(PassTable.ALL, search, options, progress);
    this.frontEnd = frontEnd;
    this.constraints = constraints;
    // The slicer's candidates come from the program that was last parsed.
    Predicate<Source> valid =
        candidate -> !constraints.links() || asValidAs(requireNonNull(latest)).test(candidate);
    slicer = new Slicer(search, valid, Slicer.PASS);
  }

  void run() throws InterruptedException {
    if (!options.thorough()) {
      search.giveUpOnHopelessRewrites();
    }
    progress.stage("own code");
    if (options.selects("delete-run") && !ChunkDeleter.ofLongLists(search.best()).isEmpty()) {
      minimise(source -> new Plan(ChunkDeleter.ofLongLists(source), admissible(program(source))));
    }
    Plan.Planner coarse = source -> planOwnCode(source, BULK);
    minimise(coarse);
    minimise(this::planLargeGainsInOwnCode);
    // A rewrite may have made needless a statement that depends on a whole library.
    search.forgetFailuresOf(coarse.plan(search.best()));
    minimise(coarse);
    instantiate();
    runToFixpoint();
  }

  @Override
  protected Set<Tier> firstTiers(Source source) {
    return isHuge(source) ? BULK : Tier.USUAL;
  }

  @Override
  protected boolean findsMore() throws InterruptedException {
    return instantiate() || takeDetour() || forgetFailures();
  }

  @Override
  protected int patience() {
    return patience(LAST_RESORT_PATIENCE);
  }

  /**
   * A program's tests are expensive, so its failed edits are tried again only after a tenth has
   * gone.
   */
  private boolean forgetFailures() {
    if (options.thorough()) {
      return search.forgetOldFailures();
    }
    return constraints.runs() ? search.forgetDistantFailures() : search.forgetCurableFailures();
  }

  /**
   * Asks the compiler for the types in the best source, and delta-debugs the edits that need them.
   */
  private boolean instantiate() throws InterruptedException {
    Program program = program(search.best());
    Set<String> passes = Set.of(Instantiate.COLLAPSE, Instantiate.RESOLVE);
    if (program.source().equals(instantiated)
        || search.size().tokens() > MOST_INSTANTIATED
        || program.nodes(Kind.TEMPLATE_ARGUMENTS, Kind.TEMPLATE_HEAD).findAny().isEmpty()
        || passes.stream().noneMatch(options::selects)) {
      return false;
    }
    instantiated = program.source();
    Facts.of(program).learnAll(frontEnd.find());
    Plan plan = plan(program, Set.of(Tier.OWN_STAGE), passes::contains);
    return search.minimise(source -> source.equals(program.source()) ? plan : Plan.NOTHING);
  }

  /** Delta-debugs the edits of one pass. */
  void runAlone(String pass) throws InterruptedException {
    search.minimise(source -> plan(program(source), BULK, pass::equals));
  }

  /** Delta-debugs the planned edits, and stops for a slice or a stricter layout when one is due. */
  @Override
  protected void minimise(Plan.Planner planner) throws InterruptedException {
    Size before;
    do {
      before = search.size();
      if (isSliceDue(search.best())) {
        slicer.sweep(program(search.best()));
      }
      if (isStrictnessDue()) {
        strictBelow = search.size().tokens() / 2;
        search.tryCandidate("layout", search.best().apply(Layout.asMainFile(search.best())));
      }
      search.minimise(
          source -> isSliceDue(source) || isStrictnessDue() ? Plan.NOTHING : planner.plan(source));
    } while (search.size().isBelow(before));
  }

  private boolean isHuge(Source source) {
    return search.size().tokens() > HUGE
        || program(source)
            .nodes(Kind.FILE, Kind.MEMBERS)
            .map(list -> list.children().stream().filter(item -> !source.isLibrary(item)))
            .anyMatch(own -> own.count() > CROWDED);
  }

  /** Whether to try again to do without a system header's leniency, which hides invalid code. */
  private boolean isStrictnessDue() {
    return search.size().tokens() < strictBelow && !Layout.asMainFile(search.best()).isEmpty();
  }

  private boolean isSliceDue(Source source) {
    return constraints.compiles() && options.selects(Slicer.PASS) && slicer.isDue(program(source));
  }

  /**
   * Tries the rewrites that do not shrink the source by themselves, since they may enable others.
   */
  private boolean takeDetour() throws InterruptedException {
    if (search.size().tokens() > SMALL && !options.thorough()) {
      return false;
    }
    Source base = search.best();
    Plan plan = plan(program(base), Set.of(Tier.REWRITE));
    int testsBefore = search.tester().tests();
    for (Proposal detour : plan.proposals()) {
      if (search.tester().tests() - testsBefore >= patience(LAST_RESORT_PATIENCE)) {
        break;
      }
      Source start = base.apply(detour.edit());
      if (!search.tester().size(start).isBelow(search.size())
          && triedDetours.add(base.key(detour.edit()))
          && plan.admissible().test(start)
          && search.tryDetour(detour.pass(), start, this::planUsual, patience(DETOUR_PATIENCE))) {
        return true;
      }
    }
    return false;
  }

  private int patience(int usual) {
    // A program's test is several builds and runs, and its checks stop most odd edits anyway.
    return options.thorough() ? Integer.MAX_VALUE : constraints.runs() ? usual / 3 : usual;
  }

  private Plan planOwnCode(Source source, Set<Tier> tiers) {
    boolean hasHeaders = search.size().tokens() > Slicer.LARGE && source.hasLibrary();
    return hasHeaders ? plan(program(source).ownCode(), tiers) : Plan.NOTHING;
  }

  private Plan planLargeGainsInOwnCode(Source source) {
    double least = search.size().tokens() * LEAST_SHARE;
    Plan all = planOwnCode(source, Tier.USUAL);
    List<Proposal> large = all.proposals().stream().filter(edit -> edit.gain() >= least).toList();
    return new Plan(large, all.admissible());
  }

  @Override
  protected ToDoubleFunction<Edit> gains(Program program) {
    return new GainEstimator(program)::of;
  }

  @Override
  protected Function<PassListing<Program>, Stream<Edit>> editsOf(Program program, Set<Tier> tiers) {
    Program finer = tiers.equals(BULK) ? program : program.namesDeclaredAtMost(MOST_OVERLOADS);
    // The slicer has repaired its criterion, so it knows better than the plain pass.
    return row ->
        withinBudget(
            row.name().equals(Slicer.PASS)
                ? Stream.of(slicer.slice(program).edit())
                : row.pass().edits(row.tier() == Tier.BULK ? program : finer),
            program);
  }

  /** Parsing each candidate is cheap beside its test only while it is small. */
  @Override
  protected Predicate<Source> admissible(Program program) {
    boolean checks =
        constraints.links() || (constraints.compiles() && program.tokens().count() <= Slicer.LARGE);
    return checks ? asValidAs(program(program.source())) : candidate -> true;
  }

  private static Stream<Edit> withinBudget(Stream<Edit> edits, Program program) {
    AtomicLong left =
        new AtomicLong((long) MOST_SPLICES_PER_TOKEN * Math.max(SMALL, program.tokens().count()));
    return edits
        .filter(edit -> !edit.isEmpty())
        .takeWhile(edit -> left.getAndAdd(-edit.splices().size()) > 0);
  }

  private Predicate<Source> asValidAs(Program base) {
    ValidityCheck known = ValidityCheck.of(base);
    return candidate -> ValidityCheck.of(new Program(candidate, constraints)).addsNothingTo(known);
  }

  @Override
  protected Program program(Source source) {
    if (latest == null || !latest.source().equals(source)) {
      // The old tree goes first, so that two are never held at once.
      latest = null;
      latest = new Program(source, constraints);
    }
    return latest;
  }
}
