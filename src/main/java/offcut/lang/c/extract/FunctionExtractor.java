package offcut.lang.c.extract;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.lang.c.analysis.OffloadModel;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.place.Places;
import offcut.lang.c.slice.DependencyGraph;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.Facts;
import offcut.search.Search;
import offcut.toolchain.message.FaultClues;

/**
 * Tries the code at fault in a small program, as an expert would. A candidate has no header, so its
 * test is cheap, and one that fails removes all callers and libraries at once. The program is
 * widened until it fails:
 *
 * <ol>
 *   <li>each function that the failure's output points to, alone;
 *   <li>each other function of the user's, alone;
 *   <li>the first of those with the classes and functions of the user's that it needs, then its
 *       callers likewise, and then all the user's code;
 *   <li>each function of the library that has code on the device, alone.
 * </ol>
 */
public final class FunctionExtractor {
  public static final String PASS = "extract-function";
  public static final String MAIN = LoneFunctions.MAIN;

  /** A smaller program is reduced about as quickly by the passes. */
  private static final int SMALLEST_PROGRAM = 300;

  /** The compiler is asked about this many tokens at a time, the nearest to the fault first. */
  private static final int MOST_ASKED = 20_000;

  /** Questions on so few tokens cost less than a second run of the front end would. */
  private static final int ASKED_AT_ONCE = 4000;

  private static final int MOST_POINTED_TO = 3;
  private static final int MOST_ROOTS = 4;
  private static final int TESTS_WHILE_ASKING = 6;
  private static final int TESTS_FOR_A_STEP = 24;

  private final Program program;
  private final Places places;
  private final Optional<Facts.FrontEnd> frontEnd;
  private final Facts facts;
  private final Set<OffloadModel> models;
  private final ExcerptSearch excerpts;
  private final List<Facts.Inquiry> inquiries = new ArrayList<>();

  /** A test script has no front end to ask. */
  public FunctionExtractor(
      Places places, Optional<Facts.FrontEnd> frontEnd, Bundle files, Search search) {
    this.places = places;
    this.frontEnd = frontEnd;
    program = places.program();
    facts = Facts.of(program);
    models = OffloadModel.of(program);
    excerpts = new ExcerptSearch(search, places.clues(), files, program.constraints().links());
  }

  /** Each of the user's functions alone, in place of the whole program. */
  public static Stream<Edit> edits(Program program) {
    Span all = Span.of(0, program.source().text().length());
    return Suspect.of(
            program.ownCode().functions().filter(it -> it.body().isPresent()).toList(),
            Facts.of(program))
        .stream()
        .flatMap(suspect -> LoneFunctions.of(List.of(suspect), OffloadModel.of(program)).stream())
        .flatMap(
            excerpt ->
                excerpt
                    .write(Repairs.none(program.constraints().links(), FaultClues.NONE))
                    .stream())
        .map(draft -> Edit.replace(all, draft.text()));
  }

  public static boolean isWorthwhile(Program program) {
    return program.tokens().count() >= SMALLEST_PROGRAM;
  }

  /** Returns the draft that is now the best source, if one fails. */
  public Optional<Draft> run() throws InterruptedException {
    // A failure that needs several files needs more than one function, unless the others only kept
    // it alive.
    boolean needsFiles =
        Bundle.SEPARATOR.matcher(program.source().text()).results().count() > 1
            && places.clues().missingSymbol().isEmpty();
    try {
      Optional<ExcerptSearch.Found> found = needsFiles ? tryAllFiles() : widen();
      Optional<FunctionDecl> culprit = found.flatMap(ExcerptSearch.Found::culprit);
      if (culprit.isPresent()) {
        places.blame(culprit.get());
      }
      return found.map(ExcerptSearch.Found::draft);
    } finally {
      inquiries.forEach(Facts.Inquiry::close);
    }
  }

  private Optional<ExcerptSearch.Found> widen() throws InterruptedException {
    List<FunctionDecl> pointedTo =
        places.pointsIntoFunction()
            ? places.pointedTo().stream().limit(MOST_POINTED_TO).toList()
            : List.of();
    List<FunctionDecl> own = withinBudget(Iterables.concat(pointedTo, places.ownByNearness()));
    List<FunctionDecl> others =
        own.stream()
            .filter(
                it ->
                    !pointedTo.contains(it)
                        && (!models.equals(Set.of(OffloadModel.KERNELS))
                            || Harness.isDeviceCode(it)))
            .toList();
    List<Node> declarations = ownDeclarations(own);
    boolean asksAll =
        pointedTo.isEmpty()
            || (!places.isExact()
                && declarations.stream().mapToInt(Node::size).sum() <= ASKED_AT_ONCE);
    Facts.Inquiry first = ask(asksAll ? declarations : outermost(pointedTo));
    Optional<ExcerptSearch.Found> found = Optional.empty();
    boolean areTestsCheap =
        !program.constraints().links()
            && (!models.contains(OffloadModel.KERNELS)
                || frontEnd.filter(Facts.FrontEnd::knowsLaunches).isPresent());
    if (first.isAsking() && program.source().hasLibrary() && areTestsCheap) {
      // The declarations often show all the types that matter, and the front end takes as long as a
      // few tests.
      found =
          excerpts.run(
              lone(pointedTo.isEmpty() ? others : pointedTo, facts.declaredOnly()),
              TESTS_WHILE_ASKING);
    }
    if (found.isPresent()) {
      return found;
    }
    // The answers on the library can come in on the other core, and while the user's code is tried.
    Optional<Facts.Inquiry> onLibrary = askOnLibrary();
    first.await();
    found =
        excerpts.run(
            pointedTo.stream()
                .flatMap(function -> lone(List.of(function), facts).stream())
                .toList(),
            TESTS_FOR_A_STEP);
    if (found.isPresent()) {
      return found;
    }
    ask(declarations).await();
    onLibrary = onLibrary.isPresent() ? onLibrary : askOnLibrary();
    List<Excerpt> alone = lone(others, facts);
    List<Excerpt> wider = program.source().hasLibrary() ? ownCode() : List.of();
    // Where the function at fault is known, it needs more around it, and no other is likely to fail
    // alone.
    found = excerpts.run(pointedTo.isEmpty() ? alone : wider, TESTS_FOR_A_STEP);
    if (found.isEmpty()) {
      found = excerpts.run(pointedTo.isEmpty() ? wider : alone, TESTS_FOR_A_STEP);
    }
    if (found.isPresent() || !program.source().hasLibrary()) {
      return found;
    }
    (onLibrary.isPresent() ? onLibrary.get() : ask(outermost(libraryFunctions()))).await();
    return tryLibrary();
  }

  /** Nothing while the device's code, which shows the library's functions, is still being made. */
  private Optional<Facts.Inquiry> askOnLibrary() throws InterruptedException {
    return places.hasDeviceCode()
        ? Optional.of(ask(outermost(libraryFunctions())))
        : Optional.empty();
  }

  private Optional<ExcerptSearch.Found> tryLibrary() throws InterruptedException {
    List<Suspect> asCalled = new ArrayList<>();
    List<Suspect> general = new ArrayList<>();
    for (Suspect suspect : Suspect.of(libraryFunctions(), facts)) {
      List<Suspect> forms = suspect.withConstants(places.deviceCode(), places);
      asCalled.addAll(forms.isEmpty() ? List.of(suspect) : forms);
      general.addAll(forms.isEmpty() ? List.of() : List.of(suspect));
    }
    // With an unknown value where its callers give a constant, a function may fail in other ways.
    Optional<ExcerptSearch.Found> found =
        excerpts.run(LoneFunctions.of(asCalled, models), TESTS_FOR_A_STEP);
    return found.isPresent()
        ? found
        : excerpts.run(LoneFunctions.of(general, models), TESTS_FOR_A_STEP);
  }

  private List<Excerpt> lone(List<FunctionDecl> functions, Facts known) {
    return LoneFunctions.of(Suspect.of(functions, known), models);
  }

  private static List<Node> outermost(List<FunctionDecl> functions) {
    return functions.stream().map(it -> it.outermost().node()).toList();
  }

  private Optional<ExcerptSearch.Found> tryAllFiles() throws InterruptedException {
    ask(ownDeclarations(withinBudget(places.ownByNearness()))).await();
    return excerpts.run(OwnCode.whole(facts, models), TESTS_FOR_A_STEP);
  }

  /** These functions, and all the user's classes, variables and aliases. */
  private List<Node> ownDeclarations(List<FunctionDecl> functions) {
    return Stream.concat(
            outermost(functions).stream(),
            DependencyGraph.of(program).declarations().stream().filter(this::isOwnAndNoFunction))
        .toList();
  }

  private boolean isOwnAndNoFunction(Node declaration) {
    return !program.source().isLibrary(declaration)
        && !declaration.has(Kind.FUNCTION_BODY)
        && Facts.isAskedAlone(declaration);
  }

  private List<Excerpt> ownCode() {
    List<Excerpt> all = new ArrayList<>();
    for (FunctionDecl root : Iterables.limit(places.pointedToAndCallers(), MOST_ROOTS)) {
      Suspect.of(List.of(root), facts).stream()
          .limit(1)
          .forEach(suspect -> all.addAll(OwnCode.from(suspect, models)));
    }
    all.addAll(OwnCode.whole(facts, models));
    return all;
  }

  private List<FunctionDecl> libraryFunctions() throws InterruptedException {
    return withinBudget(places.emittedFromLibrary());
  }

  private Facts.Inquiry ask(List<Node> declarations) {
    Facts.Inquiry inquiry = facts.ask(declarations, frontEnd);
    inquiries.add(inquiry);
    return inquiry;
  }

  private static List<FunctionDecl> withinBudget(Iterable<FunctionDecl> functions) {
    Set<FunctionDecl> taken = new LinkedHashSet<>();
    int tokens = 0;
    for (FunctionDecl function : functions) {
      if (tokens + function.node().size() <= MOST_ASKED && taken.add(function)) {
        tokens += function.node().size();
      }
    }
    return List.copyOf(taken);
  }
}
