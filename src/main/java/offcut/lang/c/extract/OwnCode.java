package offcut.lang.c.extract;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import offcut.core.Bundle;
import offcut.lang.c.analysis.OffloadModel;
import offcut.lang.c.edit.ListSlots;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.QualifiedNames;
import offcut.lang.c.names.Resolver;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.slice.DependencyGraph;
import offcut.lang.c.slice.SliceCriterion;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.CType;
import offcut.lang.c.types.Facts;
import offcut.lang.c.types.Meanings;

/**
 * The user's code as it stands, with its templates, classes, virtual functions and initialisers,
 * and with stand-ins only for the library.
 *
 * @param root the function that a harness calls, of which all that it needs is kept. With none, all
 *     the user's code is kept, and the harness runs what that hands to the library.
 */
record OwnCode(Facts facts, Optional<FunctionDecl> root, Harness harness) implements Excerpt {
  private static final int LARGEST = 20_000;

  /** The excerpts that start at one function, one for each way to call it. */
  static List<Excerpt> from(Suspect suspect, Set<OffloadModel> models) {
    FunctionDecl function = suspect.function();
    return Harness.forLone(function.isMain() || isKernel(function) ? Set.of() : models).stream()
        .filter(harness -> harness.calls() && harness.suits(function))
        .<Excerpt>map(harness -> new OwnCode(suspect.facts(), Optional.of(function), harness))
        .toList();
  }

  /** All the user's code, with each way in which a library may run its lambdas. */
  static List<Excerpt> whole(Facts facts, Set<OffloadModel> models) {
    return Harness.forLone(models).stream()
        .filter(Harness::calls)
        .<Excerpt>map(harness -> new OwnCode(facts, Optional.empty(), harness))
        .toList();
  }

  private static boolean isKernel(FunctionDecl function) {
    return !function.declaration().attributes("global").isEmpty();
  }

  @Override
  public Optional<Draft> write(Repairs repairs) {
    Program program = facts.program();
    Set<Node> kept = new HashSet<>(keptDeclarations());
    kept.removeIf(node -> program.source().isLibrary(node));
    if (kept.stream()
                .filter(
                    node ->
                        !node.is(Kind.NAMESPACE, Kind.LINKAGE)
                            && !new Declaration(node).definesType())
                .mapToInt(Node::size)
                .sum()
            > LARGEST
        || root.filter(it -> !kept.contains(it.node()) || repairs.broken().contains(it.node()))
            .isPresent()) {
      return Optional.empty();
    }
    Border border = new Border(kept, root, root.isPresent() ? Harness.HOST : harness, program);
    Set<String> classes =
        program
            .symbols(Role.CLASS, Role.ENUM)
            .filter(border::keeps)
            .map(it -> it.entity().isLocal() ? it.entity().name() : QualifiedNames.of(it.node()))
            .collect(toImmutableSet());
    TypeNames types = new TypeNames(new StandIns(program.constraints().cpp()), classes, program);
    Draft.Marks marks = new Draft.Marks();
    CodeWriter code = new CodeWriter(facts, border, types, repairs, marks);
    String text =
        code.write(program.tree().root()) + root.map(function -> caller(function, code)).orElse("");
    boolean hasMain =
        kept.stream()
            .flatMap(node -> FunctionDecl.of(node).stream())
            .anyMatch(FunctionDecl::isMain);
    String standIns =
        types
            .standIns()
            .declarations(
                harness.beforePrototype(OffloadModel.of(program), /* isAlsoForHost= */ true));
    Matcher files = Bundle.SEPARATOR.matcher(text);
    String declared =
        files.find()
            ? files.replaceAll("$0" + Matcher.quoteReplacement(standIns))
            : standIns + text;
    return Optional.of(
        marks.draftOf(
            declared + (program.constraints().links() && !hasMain ? LoneFunctions.MAIN : "")));
  }

  /** The root needs the classes that its template is instantiated with, although it names none. */
  private List<Node> keptDeclarations() {
    DependencyGraph graph = DependencyGraph.of(facts.program());
    if (root.isEmpty()) {
      return graph.declarations();
    }
    Set<String> arguments = new HashSet<>();
    for (Node asked :
        Iterables.concat(
            Facts.templateParametersAround(root.get().node()),
            root.get().body().stream().toList())) {
      facts
          .typeOf(asked)
          .ifPresent(type -> Splitter.onPattern("\\W+").split(type.core()).forEach(arguments::add));
    }
    return graph
        .slice(
            SliceCriterion.from(List.of(root.get().node()), facts.program().source())
                .naming(arguments))
        .kept();
  }

  /** Calls the root on unknown arguments, which also instantiates it. */
  private String caller(FunctionDecl function, CodeWriter code) {
    String name =
        function.name().map(it -> Resolver.nameOf(it.last())).orElse("")
            + templateArguments(function, code.types);
    String scope = QualifiedNames.scopeOf(function.node());
    if (isKernel(function)) {
      return "void *caller = (void *)" + scope + name + ";\n";
    }
    if (function.isMain()
        || (harness == Harness.HOST
            && Facts.templateParametersAround(function.node()).isEmpty()
            && !function.declaration().isInline()
            && !function.declaration().isAnyOf("static")
            && function.declaration().owner().isEmpty())) {
      return "";
    }
    List<String> parameters = new ArrayList<>();
    List<String> arguments = new ArrayList<>();
    for (Node parameter : function.parameters()) {
      CType type = facts.typeOfParameter(parameter).orElse(CType.INT);
      String argument = "a" + arguments.size();
      boolean isPassed = type.isIndirect() && !type.isReference();
      parameters.add(
          code.types.declare(
              isPassed ? type.decayed() : type.value().inside(CType.POINTER), argument));
      arguments.add((isPassed ? "" : "*") + argument);
    }
    Optional<CType> self = facts.typeOf(function.body().orElseThrow());
    self.ifPresent(type -> parameters.add(code.types.declare(type, "self")));
    String callee =
        self.isPresent()
            ? "self->"
            : function.declaration().owner().isPresent() ? classOf(function, code.types) : scope;
    if (self.isPresent()
        && function.declaration().type().isEmpty()
        && !name.startsWith("operator")) {
      // A constructor is called by its class's full name, and a destructor through the object.
      boolean destroys = function.name().orElseThrow().last().startsWith("~");
      callee = destroys ? "self->~" : "(void)" + code.types.spell(self.get().element().value());
      name = destroys ? name : "";
    }
    return harness.caller(
        "caller",
        String.join(", ", parameters),
        callee + name + "(" + String.join(", ", arguments) + ");");
  }

  /** The class of a static member, with the arguments of its instantiation. */
  private String classOf(FunctionDecl function, TypeNames types) {
    Node type = function.declaration().owner().orElseThrow();
    return QualifiedNames.of(type)
        + argumentsFor(new Declaration(type.parent()).templateParameters(), types)
        + "::";
  }

  private String templateArguments(FunctionDecl function, TypeNames types) {
    boolean isOutOfLine = function.name().filter(name -> name.children().size() > 1).isPresent();
    return isOutOfLine && function.node().children(Kind.TEMPLATE_HEAD).size() < 2
        ? ""
        : argumentsFor(function.declaration().templateParameters(), types);
  }

  /** Those up to the first pack or unnamed parameter, since the rest can be deduced. */
  private String argumentsFor(List<Node> parameters, TypeNames types) {
    List<String> arguments = new ArrayList<>();
    for (Node parameter : parameters) {
      Optional<String> argument =
          facts
              .typeOf(parameter)
              .map(types::spell)
              .or(() -> facts.valueOf(parameter).map(String::valueOf));
      if (argument.isEmpty() || ListSlots.isPack(parameter)) {
        break;
      }
      arguments.add(argument.get());
    }
    return arguments.isEmpty() ? "" : "<" + String.join(", ", arguments) + ">";
  }

  @Override
  public boolean isForDevice() {
    return harness != Harness.HOST;
  }

  @Override
  public List<Excerpt> halves() {
    return List.of();
  }

  @Override
  public Optional<FunctionDecl> culprit() {
    return Optional.empty();
  }

  /** Keeps these declarations, and all that is local to them. */
  private record Border(
      Set<Node> kept, Optional<FunctionDecl> root, Harness dispatch, Program program)
      implements Boundary {
    @Override
    public boolean keepsFrontEndForms() {
      return root.isEmpty();
    }

    @Override
    public boolean keeps(Node declaration) {
      return kept.contains(declaration) || declaration.enclosing(Kind.BLOCK).isPresent();
    }

    @Override
    public boolean keeps(Symbol symbol) {
      Node node = symbol.node();
      while (!node.parent().is(Kind.FILE, Kind.MEMBERS)) {
        node = node.parent();
      }
      return keeps(node);
    }

    /** The harness has no lambda to pass, so the root gets stand-ins. */
    @Override
    public boolean keepsClosure(Node expression) {
      return root.isEmpty()
          || new Meanings(program)
              .of(expression).stream()
                  .noneMatch(
                      it ->
                          it.role() == Role.PARAMETER
                              && root.get().node().contains(it.first().part()));
    }

    @Override
    public Optional<String> variable(Node use, String name, CType type) {
      return Optional.empty();
    }

    @Override
    public Optional<String> functionPointer(String result, String parameters) {
      return Optional.empty();
    }

    @Override
    public boolean storesResultOf(Node function) {
      return false;
    }
  }
}
