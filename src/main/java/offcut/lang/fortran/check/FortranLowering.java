package offcut.lang.fortran.check;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Finding;
import offcut.core.Splice;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.lower.Directive;
import offcut.lang.lower.Lowered;
import offcut.lang.lower.Lowering;
import offcut.lang.lower.Protocol.Event;
import offcut.lang.lower.ReductionUse;
import offcut.lang.lower.Region;
import offcut.lang.lower.RuntimeCall;
import offcut.lang.lower.Sites;
import offcut.lang.marker.LineMap;
import offcut.lang.marker.LineMarkers;
import offcut.toolchain.message.SourceLine;

/**
 * Rewrites a Fortran source for the checker. Line markers after each insertion keep the numbers of
 * the user's lines.
 */
final class FortranLowering {
  private static final Pattern DECLARED_ON_DEVICE =
      Pattern.compile(
          "(?dim)^[ \\t]*[!c*]\\$(?:omp +declare[ _]+target|acc +declare)\\b((?:.*&[ \\t\\r]*\\n)*.*)");

  private static final String SENTINEL = "!$omp";

  /** A directive with the statements that it applies to. */
  private record Enclosing(Directive directive, List<Construct> body) {
    List<Statement> statements() {
      return body.stream().flatMap(Construct::statements).toList();
    }
  }

  private final FortranFile file;
  private final Lowered.Program whole;
  private final LineMap lines;
  private final Sites sites;
  private final Set<String> residents = new HashSet<>();
  private final SetMultimap<Integer, String> externals = HashMultimap.create();
  private final List<Finding> findings = new ArrayList<>();
  private final List<Splice> splices = new ArrayList<>();

  private FortranLowering(FortranFile file, String name, Lowered.Program whole) {
    this.file = file;
    this.whole = whole;
    lines = new LineMap(file.source().text(), name);
    sites = new Sites(whole.source());
    // A module in any of the sources may have put a variable on the device.
    for (MatchResult found : DECLARED_ON_DEVICE.matcher(whole.text()).results().toList()) {
      String clauses = Ascii.toLowerCase(found.group(1)).replaceAll("&|!\\$\\w+", " ");
      residents.addAll(
          Directive.parse(false, "target " + clauses)
              .items("target", "to", "enter", "create", "copyin", "device_resident"));
    }
  }

  static Lowered of(FortranFile file, String name, Lowered.Program whole) {
    FortranLowering lowering = new FortranLowering(file, name, whole);
    lowering.walk(file.top(), List.of());
    String text = file.source().apply(new Edit(lowering.splices)).text();
    return new Lowered(
        LineMarkers.write(new SourceLine(name, 1)) + text, lowering.sites.all(), lowering.findings);
  }

  static Optional<Directive> parse(Statement line) {
    if (!line.word(0).matches("!\\$(omp|acc)")) {
      return Optional.empty();
    }
    String text =
        Ascii.toLowerCase(String.join(" ", line.tokens().subList(1, line.tokens().size())));
    return Optional.of(Directive.parse(line.word(0).endsWith("acc"), text));
  }

  private void walk(List<Construct> constructs, List<Enclosing> around) {
    Deque<Construct> rest = new ArrayDeque<>(constructs);
    while (!rest.isEmpty()) {
      Construct construct = rest.remove();
      Optional<Directive> directive = parse(construct.head());
      boolean isConditional = construct.head().word(0).matches("(?s)[!c*]\\$\\s.*");
      if (directive.filter(whole::obeys).isPresent()) {
        lower(construct, directive.get(), rest, around);
        continue;
      } else if (directive.isPresent() || (isConditional && !whole.hasOpenMp())) {
        replace(construct.head(), List.of());
        construct.end().ifPresent(end -> replace(end, List.of()));
      }
      walk(construct.body(), around);
    }
  }

  /** A directive with no end line takes its statement from the constructs that follow it. */
  private void lower(
      Construct construct, Directive head, Deque<Construct> rest, List<Enclosing> around) {
    if (Lowering.isKept(head)) {
      return;
    }
    Directive directive =
        head.plus(
            construct
                .end()
                .flatMap(FortranLowering::parse)
                .map(Directive::clauses)
                .orElse(List.of())
                .stream()
                .filter(it -> !it.name().equals("critical"))
                .toList());
    List<Construct> body = new ArrayList<>(construct.body());
    boolean takesNext =
        construct.end().isEmpty()
            && !Lowering.standsAlone(directive)
            && !directive.first().matches("section|routine");
    while (takesNext && body.stream().allMatch(FortranLowering::isMarker) && !rest.isEmpty()) {
      body.add(rest.remove());
    }
    Enclosing own = new Enclosing(directive, body);
    Variables variables = new Variables(file, construct);
    Region region = regionOf(construct, own, around, variables);
    findings.addAll(region.findings());
    variables.typedFunctionsIn(own.statements()).forEach(this::markExternal);
    Lowering.Implicit implicit =
        whole.sharesMemory() ? Lowering.Implicit.SHARED_MEMORY : Lowering.Implicit.EVERYTHING;
    List<Lowering.Layer> layers = Lowering.of(region, sites, implicit);
    List<String> opening = new ArrayList<>();
    List<String> closing = new ArrayList<>();
    if (!layers.isEmpty()) {
      spell(region, layers, new FortranCalls(variables), opening, closing);
    }
    if (directive.is("sections", "section")) {
      opening.addAll(directive.is("section") ? List.of("end if", "end block") : List.of());
      opening.addAll(FortranCalls.asking(Event.NEXT));
      opening.add("if (offcut_answer()) then");
      closing.addAll(0, directive.is("section") ? List.of() : List.of("end if", "end block"));
    }
    replace(construct.head(), opening);
    markIterations(own);
    walk(body, Stream.concat(Stream.of(own), around.stream()).toList());
    if (construct.end().isPresent()) {
      replace(construct.end().get(), closing);
    } else {
      insertAfter(Streams.findLast(own.statements().stream()).orElse(construct.head()), closing);
    }
  }

  /**
   * A region ends up in a {@code block}, where gfortran takes a name with only a type for a
   * variable. An intrinsic or a statement function may have a type too, and is left alone.
   */
  private void markExternal(String function, Statement declaration) {
    Pattern definition =
        Pattern.compile("(?i)\\bfunction\\s+" + Pattern.quote(function) + "\\s*\\(");
    if ((function.matches("(omp|acc|mpi)_\\w+") || definition.matcher(whole.text()).find())
        && externals.put(declaration.start(), function)) {
      insertAfter(declaration, List.of("external " + function));
    }
  }

  private static boolean isMarker(Construct construct) {
    return construct.head().word(0).startsWith("#");
  }

  private void spell(
      Region region,
      List<Lowering.Layer> layers,
      FortranCalls calls,
      List<String> opening,
      List<String> closing) {
    Stream<String> named =
        Stream.concat(
            region.names().stream().map(Region.Name::text),
            region.directive().clauses().stream()
                .flatMap(it -> it.items().stream())
                .map(Directive::variableOf));
    for (String name : named.distinct().filter(residents::contains).toList()) {
      opening.addAll(
          calls.spell(
              new RuntimeCall.OfItem(
                  Event.RESIDENT, Set.of(), sites.add(region.line(), name), name)));
    }
    for (Lowering.Layer layer : layers) {
      layer.opening().forEach(call -> opening.addAll(calls.spell(call)));
      opening.addAll(FortranCalls.asking(Event.START));
      opening.add("if (offcut_answer()) then");
      closing.addAll(0, List.of("end if", "end block", FortranCalls.event(Event.CLOSE)));
      if (layer.outlining().isPresent()) {
        opening.addAll(
            List.of(
                SENTINEL + "parallel " + layer.outlining().get(), FortranCalls.event(Event.BEGIN)));
        closing.addAll(0, List.of(FortranCalls.event(Event.END), SENTINEL + "end parallel"));
      }
    }
  }

  private void markIterations(Enclosing own) {
    List<Construct> loops = loopsOf(own);
    if (loops.isEmpty()) {
      return;
    }
    Construct innermost = loops.get(loops.size() - 1);
    List<String> skipping = new ArrayList<>(FortranCalls.asking(Event.NEXT));
    skipping.addAll(List.of("if (.not. offcut_answer()) cycle", "end block"));
    insertAfter(innermost.head(), skipping);
    List<ReductionUse.Statement> statements = new ArrayList<>();
    innermost.body().forEach(construct -> addStatements(construct, false, statements));
    findings.addAll(ReductionUse.misuses(own.directive, statements));
  }

  private void addStatements(
      Construct construct, boolean isConditional, List<ReductionUse.Statement> statements) {
    Statement head = construct.head();
    List<String> words = Lists.transform(head.tokens(), Ascii::toLowerCase);
    int action = head.is("logicalIf") ? head.body().child("action").orElseThrow().first() : 0;
    if (!head.is("directive")) {
      statements.add(
          new ReductionUse.Statement(
              words.subList(0, action), lineOf(head), true, false, isConditional));
      statements.add(
          new ReductionUse.Statement(
              words.subList(action, words.size()),
              lineOf(head),
              head.is("blockStart", "divider"),
              head.word(action).equals("call"),
              isConditional || action > 0));
    }
    construct
        .body()
        .forEach(
            inner ->
                addStatements(
                    inner, isConditional || head.keyword().matches("if|select.*"), statements));
  }

  private static List<Construct> loopsOf(Enclosing own) {
    List<Construct> loops = new ArrayList<>();
    List<Construct> inside = own.directive.name().isOfLoop() ? own.body : List.of();
    while (loops.size() < own.directive.depth()) {
      Optional<Construct> loop =
          inside.stream().filter(it -> Variables.counterOf(it.head()).isPresent()).findFirst();
      if (loop.isEmpty()) {
        break;
      }
      loops.add(loop.get());
      inside = loop.get().body();
    }
    return loops;
  }

  private Region regionOf(
      Construct construct, Enclosing own, List<Enclosing> around, Variables variables) {
    List<Region.Name> names = new ArrayList<>();
    for (String name : variables.usedIn(own.statements())) {
      // The counter of a loop is private to the construct that the loop is in.
      int outside =
          (int)
              around.stream()
                  .takeWhile(
                      outer ->
                          outer.statements().stream()
                              .noneMatch(it -> Variables.counterOf(it).equals(Optional.of(name))))
                  .count();
      names.add(
          new Region.Name(
              name,
              outside,
              variables.isAutomatic(name),
              own.directive.items("private").contains(name)
                  && variables.isOnlyRead(name, own.statements()),
              false));
    }
    List<Construct> parts = own.body.stream().filter(it -> !isMarker(it)).toList();
    return new Region(
        own.directive,
        lineOf(construct.head()),
        Lists.transform(around, Enclosing::directive),
        own.statements().stream()
            .flatMap(it -> parse(it).stream())
            .filter(it -> whole.obeys(it) && !it.is("end"))
            .toList(),
        parts.size() == 1 && parse(parts.get(0).head()).filter(whole::obeys).isPresent(),
        loopsOf(own).stream().flatMap(loop -> Variables.counterOf(loop.head()).stream()).toList(),
        names);
  }

  private SourceLine lineOf(Statement statement) {
    return lines.at(statement.codeStart());
  }

  private void replace(Statement statement, List<String> statements) {
    splices.add(new Splice(statement.start(), statement.end(), text(statement, statements)));
  }

  private void insertAfter(Statement statement, List<String> statements) {
    if (!statements.isEmpty()) {
      splices.add(new Splice(statement.end(), statement.end(), text(statement, statements)));
    }
  }

  /** New statements count as being on the line of an old one. */
  private String text(Statement old, List<String> statements) {
    StringBuilder text = new StringBuilder("\n");
    for (String statement : statements) {
      String sentinel = statement.startsWith(SENTINEL) ? SENTINEL : "";
      text.append(LineMarkers.write(lineOf(old)))
          .append(file.form().lines(sentinel, statement.substring(sentinel.length())));
    }
    return text + LineMarkers.write(lines.at(old.end()));
  }
}
