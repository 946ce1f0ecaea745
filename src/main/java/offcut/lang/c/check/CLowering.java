package offcut.lang.c.check;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Finding;
import offcut.core.Source;
import offcut.core.Span;
import offcut.core.Splice;
import offcut.core.Text;
import offcut.lang.api.Constraints;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;
import offcut.lang.lower.Directive;
import offcut.lang.lower.Lowered;
import offcut.lang.lower.Lowering;
import offcut.lang.lower.Protocol.Event;
import offcut.lang.lower.ReductionUse;
import offcut.lang.lower.Region;
import offcut.lang.lower.RuntimeCall;
import offcut.lang.lower.Sites;
import offcut.lang.marker.LineMap;

/**
 * Rewrites a preprocessed C or C++ source for the checker. Every line keeps its number.
 *
 * <pre>
 * #pragma omp for private(t)     { OPEN; ...; if (START) { _Pragma("omp parallel private(t)") { BEGIN;
 * for (...) body                 for (...) { if (!NEXT) continue; body } END; } } CLOSE; }
 * </pre>
 */
final class CLowering {
  private static final Pattern DYNAMIC_SHARED =
      Pattern.compile(
          "(?:extern (?:volatile )?thread_local|thread_local extern) (.*) (\\w+) \\[ \\] ;");

  private final Program program;
  private final Lowered.Program whole;
  private final CRegions regions;
  private final Sites sites;
  private final Lowering.Implicit implicit;
  private final List<Finding> findings = new ArrayList<>();
  private final List<Splice> splices = new ArrayList<>();

  /** What closes each construct. Inner ones, which are met later, must come first. */
  private final Deque<Splice> closings = new ArrayDeque<>();

  /** Where each open {@code declare target} block starts. */
  private final Deque<Integer> declaring = new ArrayDeque<>();

  private CLowering(String text, String file, Lowered.Program whole) {
    this.whole = whole;
    program = new Program(Source.of(text).verbatim(), new Constraints(whole.isCpp(), true, true));
    regions = new CRegions(program, new LineMap(text, file));
    sites = new Sites(whole.source());
    boolean hasLambdas = !program.tree().nodes(Kind.LAMBDA).isEmpty();
    // The checker cannot tell the address that acc_deviceptr gives from the host's.
    boolean mayBeTranslated =
        whole.translatesPointers() || whole.text().matches("(?s).*(acc_deviceptr|acc +declare).*");
    Lowering.Implicit least =
        mayBeTranslated ? Lowering.Implicit.NOTHING : Lowering.Implicit.ONLY_CLAUSES;
    implicit =
        whole.sharesMemory()
            ? Lowering.Implicit.SHARED_MEMORY
            : hasLambdas ? Lowering.Implicit.STACK : least;
  }

  static Lowered of(String text, String file, Lowered.Program whole) {
    LibraryText library = LibraryText.of(text);
    CLowering lowering = new CLowering(library.rest(), file, whole);
    lowering.regions.directives().forEach(lowering::lower);
    lowering.rewriteWords();
    lowering.program.tree().nodes(Kind.LAUNCH).forEach(lowering::lowerLaunch);
    // At one offset, what closes an earlier statement comes before what opens the next.
    Edit edit =
        new Edit(Stream.concat(lowering.closings.stream(), lowering.splices.stream()).toList());
    String prelude = Text.resource(CLowering.class, "directives.h");
    return new Lowered(
        prelude + library.restore(lowering.program.source().apply(edit).text()),
        lowering.sites.all(),
        lowering.findings);
  }

  private void lower(Node line, Directive directive) {
    if (!whole.obeys(directive)) {
      replace(line, "");
    } else if (!Lowering.isKept(directive)) {
      Region region = regions.region(line, directive, whole::obeys);
      findings.addAll(region.findings());
      List<Lowering.Layer> layers = Lowering.of(region, sites, implicit);
      if (layers.isEmpty()) {
        replace(line, withoutLayers(line, directive));
      } else {
        lowerConstruct(line, directive, layers);
      }
    }
  }

  private void lowerConstruct(Node line, Directive directive, List<Lowering.Layer> layers) {
    StringBuilder opening = new StringBuilder();
    String closing = "";
    for (Lowering.Layer layer : layers) {
      opening.append("{ ");
      layer.opening().forEach(call -> opening.append(CCalls.spell(call)));
      opening.append(" if (").append(CCalls.event(Event.START)).append(") { ");
      closing = "} " + CCalls.event(Event.CLOSE) + "; }" + closing;
      if (layer.outlining().isPresent()) {
        opening.append(
            "_Pragma(\"omp parallel "
                + layer.outlining().get()
                + "\") { "
                + CCalls.event(Event.BEGIN)
                + ";");
        closing = CCalls.event(Event.END) + "; }" + closing;
      }
    }
    if (Lowering.standsAlone(directive)) {
      replace(line, opening + closing);
      return;
    }
    Node body =
        CRegions.bodyOf(line)
            .orElseThrow(() -> new Lowered.Unsupported("the statement after a directive"));
    replace(line, opening.toString());
    closeAt(body.end(), " " + closing);
    List<Node> loops = CRegions.loopsOf(body, directive);
    if (!loops.isEmpty()) {
      Node iteration = loops.get(loops.size() - 1).last();
      insert(
          iteration.parent().first().end(), "{ if (!" + CCalls.event(Event.NEXT) + ") continue; ");
      closeAt(iteration.end(), " }");
      findings.addAll(new LoopForm(program, regions).breaches(directive, loops));
      findings.addAll(ReductionUse.misuses(directive, regions.statementsIn(iteration, directive)));
    } else if (directive.is("sections")) {
      insert(body.start() + 1, "if (" + CCalls.event(Event.NEXT) + ") {");
      closeAt(body.end() - 1, "}");
    }
  }

  /** What stands for a directive that opens no scope. */
  private String withoutLayers(Node line, Directive directive) {
    if (directive.first().equals("section")) {
      return "} if (" + CCalls.event(Event.NEXT) + ") {";
    }
    if (!directive.is("declare") || directive.is("simd")) {
      return "";
    }
    List<String> names =
        new ArrayList<>(
            directive.items(
                "target", "declare_target", "to", "enter", "create", "copyin", "device_resident"));
    if (FunctionDecl.around(line).isPresent()) {
      if (directive.isOpenAcc() && !directive.has("present", "deviceptr")) {
        throw new Lowered.Unsupported("`declare` in a function");
      }
      return "";
    }
    int start = directive.is("end") && !declaring.isEmpty() ? declaring.pop() : line.start();
    if (directive.is("target")
        && !directive.is("end")
        && names.isEmpty()
        && !directive.has("link")) {
      declaring.push(line.start());
    }
    StringBuilder calls = new StringBuilder();
    for (Symbol variable :
        program
            .symbols(Role.VARIABLE)
            .filter(it -> it.entity().isGlobal() && CRegions.hasAddress(it.entity()))
            .toList()) {
      String name = variable.entity().name();
      boolean isInBlock =
          variable.part().start() > start
              && variable.declaration().node().parent().equals(line.parent());
      boolean isNamed = names.removeIf(item -> Directive.variableOf(item).equals(name));
      if ((isInBlock || isNamed) && variable.part().start() < line.start()) {
        calls.append(
            CCalls.spell(
                new RuntimeCall.OfItem(
                    Event.RESIDENT, Set.of(), sites.add(regions.lineOf(line), name), name)));
      }
    }
    return calls.isEmpty()
        ? ""
        : "__attribute__((constructor)) static void offcut_declare_"
            + line.start()
            + "(void) {"
            + calls
            + "}";
  }

  private void rewriteWords() {
    Tokens tokens = program.tokens();
    for (int i = 0; i < tokens.count(); i++) {
      String word = tokens.spelling(i);
      if (word.equals("omp")
          && tokens.spelling(i + 1).equals("::")
          && tokens.spelling(i + 2).matches("directive|sequence")) {
        throw new Lowered.Unsupported("a directive that is written as an attribute");
      } else if (word.equals("register")) {
        replace(tokens.span(i), "");
      } else if (word.equals("omp_is_initial_device")) {
        // A header may define it as a constant.
        replace(tokens.span(i), "offcut_is_initial_device");
      }
    }
    for (Node declaration : program.tree().nodes(Kind.DECLARATION)) {
      Matcher shared =
          DYNAMIC_SHARED.matcher(declaration.size() < 30 ? declaration.spelling() : "");
      if (shared.matches()) {
        String pointer = shared.group(1).replaceAll("__attribute__ \\( \\(.*\\) \\)", "") + " *";
        replace(
            declaration,
            pointer + "const " + shared.group(2) + " = (" + pointer + ")offcut_dynamic_shared;");
      }
    }
  }

  /** {@code k<<<g, b>>>(x)} becomes what kernels.h expects. */
  private void lowerLaunch(Node launch) {
    Node shape = launch.child(Kind.LAUNCH_CONFIGURATION).orElseThrow();
    String arguments = shape.children().stream().map(Node::text).collect(joining(", "));
    String kernel = launch.first().text();
    boolean hasBraces = launch.last().children().stream().anyMatch(it -> it.text().startsWith("{"));
    String call =
        "offcut::launch("
            + arguments
            + (hasBraces
                ? ").typed(" + kernel + ")"
                : ").of([&](auto... offcut_values) { " + kernel + "(offcut_values...); })");
    replace(Span.of(launch.start(), launch.last().start()), call.replaceAll("(?m)^#.*", ""));
    for (Node argument : launch.last().children()) {
      if (argument.text().equals("__null")) {
        replace(argument, "nullptr");
      }
    }
  }

  private void replace(Span span, String text) {
    String lineEnds = CharMatcher.is('\n').retainFrom(program.source().text(span));
    splices.add(new Splice(span.start(), span.end(), text.replace('\n', ' ') + lineEnds));
  }

  private void insert(int offset, String text) {
    splices.add(new Splice(offset, offset, text));
  }

  private void closeAt(int offset, String text) {
    closings.push(new Splice(offset, offset, text));
  }
}
