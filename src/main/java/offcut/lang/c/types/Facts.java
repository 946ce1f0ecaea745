package offcut.lang.c.types;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.core.Text;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * The types and constants in a program, with one instantiation of each template. They are the
 * compiler's where it has answered, and otherwise those that the declarations show.
 */
public final class Facts {
  /** Checks each file of a source with a header before it, and returns the compiler's warnings. */
  @FunctionalInterface
  public interface Check {
    String warningsOn(String header, Source source) throws InterruptedException;
  }

  /** A compiler's front end. One that is made for the host alone knows no kernel launch. */
  public record FrontEnd(Check check, boolean knowsLaunches) {}

  private final Program program;
  private final Answers answers;

  /** The instantiation that holds for an owner, where that is not its first. */
  private final Map<Node, Answers.Instance> chosen;

  /** The facts of a program, which keeps what they learn. */
  public static Facts of(Program program) {
    return program.analysis(Facts.class, whole -> new Facts(whole, new Answers(), Map.of()));
  }

  private Facts(Program program, Answers answers, Map<Node, Answers.Instance> chosen) {
    this.program = program;
    this.answers = answers;
    this.chosen = chosen;
  }

  /** Asks the compiler about these declarations, in one run of its front end. C needs no asking. */
  public void learn(Collection<Node> declarations, FrontEnd frontEnd) throws InterruptedException {
    List<Node> unknown = declarations.stream().distinct().filter(node -> program.constraints().cpp() && answers.asked.add(node)).toList();
    Questions questions = new Questions(program, unknown);
    if (!questions.all.isEmpty()) {
      answers.read(questions.all, frontEnd.check.warningsOn(Text.resource(Facts.class, "probe.h"), questions.instrumented(frontEnd.knowsLaunches())));
    }
  }

  public void learnAll(FrontEnd frontEnd) throws InterruptedException {
    learn(program.nodes(Kind.DECLARATION, Kind.ALIAS).filter(Facts::isAskedAlone).toList(), frontEnd);
  }

  /** Whether a declaration is a subject for {@link #learn}. A class answers for its other members. */
  public static boolean isAskedAlone(Node node) {
    return node.is(Kind.DECLARATION, Kind.ALIAS) && node.parent().is(Kind.FILE, Kind.MEMBERS) && node.enclosing(Kind.BLOCK).isEmpty()
        && (node.has(Kind.FUNCTION_BODY) || new Declaration(node).owner().isEmpty());
  }

  /** The facts for each instantiation of a function. None if the program never instantiates it. */
  public List<Facts> instancesOf(Node function) {
    List<Answers.Instance> all = answers.instances.get(function);
    if (all.isEmpty()) {
      boolean isKnownUnused = !answers.instances.isEmpty() && answers.asked.contains(function) && !templateParametersAround(function).isEmpty();
      return isKnownUnused ? List.of() : List.of(this);
    }
    List<Node> asked = templateParametersAround(function).stream().filter(answers.owners::containsKey).toList();
    return all.stream()
        .filter(it -> asked.isEmpty() || asked.stream().anyMatch(node -> it.types().containsKey(node) || it.values().containsKey(node)))
        .map(instance -> new Facts(program, answers, Map.of(function, instance)))
        .toList();
  }

  /** The type of an expression, a type's name, a declarator, or for a body that of {@code this}. */
  public Optional<CType> typeOf(Node node) {
    return answerTo(node, Answers.Instance::types).or(() -> new DeclaredTypes(program, this).of(node));
  }

  public Optional<CType> typeOfParameter(Node parameter) {
    return parameter.child(Kind.DECLARATOR).or(() -> new Declaration(parameter).type()).flatMap(this::typeOf);
  }

  /** The value of a constant expression or a template's parameter, if it is an integer. */
  public Optional<Long> valueOf(Node node) {
    return answerTo(node, Answers.Instance::values).or(() -> new DeclaredTypes(program, this).valueOf(node));
  }

  /** The compiler's type for a node, if that is the same in all instantiations. */
  public Optional<CType> soleTypeOf(Node node) {
    return soleAnswerTo(node, Answers.Instance::types);
  }

  public Optional<Long> soleValueOf(Node node) {
    return soleAnswerTo(node, Answers.Instance::values);
  }

  private <T> Optional<T> soleAnswerTo(Node node, Function<Answers.Instance, Map<Node, T>> kind) {
    List<T> all = answers.instances.values().stream().flatMap(it -> Stream.ofNullable(kind.apply(it).get(node))).distinct().toList();
    return all.stream().findFirst().filter(any -> all.size() == 1);
  }

  private <T> Optional<T> answerTo(Node node, Function<Answers.Instance, Map<Node, T>> kind) {
    // A class's template parameter is asked about by each of its functions.
    return Stream.concat(chosen.values().stream(), Stream.ofNullable(answers.owners.get(node)).flatMap(owner -> answers.instances.get(owner).stream().limit(1)))
        .flatMap(instance -> Stream.ofNullable(kind.apply(instance).get(node)))
        .findFirst();
  }

  public Program program() {
    return program;
  }

  /** The template parameters of a function and of the classes around it. */
  public static List<Node> templateParametersAround(Node function) {
    List<Node> parameters = new ArrayList<>();
    for (Node node = function; !node.isRoot(); node = node.parent()) {
      node.children(Kind.TEMPLATE_HEAD).forEach(head -> parameters.addAll(head.items(Kind.TEMPLATE_PARAMETERS)));
    }
    return parameters;
  }

  /** Whether a function has a {@code this}. */
  public static boolean hasObject(FunctionDecl function, Program program) {
    return program.names().declaredBy(function.node()).stream()
        .map(Symbol::entity)
        .anyMatch(entity -> entity.isMember() && entity.symbols().stream().noneMatch(it -> it.declaration().isAnyOf("static")));
  }
}
