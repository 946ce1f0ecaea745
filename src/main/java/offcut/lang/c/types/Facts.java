package offcut.lang.c.types;

import static offcut.exec.ParallelExecutor.READERS;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.ParallelExecutor;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.slice.DependencyGraph;
import offcut.lang.c.slice.SliceCriterion;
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

  /** Facts of the same program that have no answers of a compiler, and never get any. */
  public Facts declaredOnly() {
    return new Facts(program, new Answers(), Map.of());
  }

  /**
   * Starts to ask the compiler about these declarations, in one run of its front end. C needs no
   * asking, and a test script has no front end.
   */
  public Inquiry ask(Collection<Node> declarations, Optional<FrontEnd> asked) {
    List<Node> unknown =
        declarations.stream()
            .distinct()
            .filter(
                node -> asked.isPresent() && program.constraints().cpp() && answers.asked.add(node))
            .toList();
    Questions questions = new Questions(program, unknown);
    if (questions.all.isEmpty()) {
      return new Inquiry(questions, CompletableFuture.completedFuture(""));
    }
    FrontEnd frontEnd = asked.orElseThrow();
    Edit asking = questions.edit(frontEnd.knowsLaunches());
    Source source = program.source();
    Optional<Edit> slice = sliceFor(unknown);
    String header = Text.resource(Facts.class, "probe.h");
    Callable<String> check =
        () -> {
          String warnings =
              slice.isPresent()
                  ? frontEnd.check.warningsOn(header, source.apply(asking.and(slice.get())))
                  : "";
          return slice.isPresent() && !warnings.contains("error: ")
              ? warnings
              : frontEnd.check.warningsOn(header, source.apply(asking));
        };
    return new Inquiry(questions, READERS.submit(check));
  }

  /**
   * Deletes all that these declarations do not need, if none is a template. A template is
   * instantiated only by callers, which may be anywhere in a library. The slice is a guess, and may
   * not compile.
   */
  private Optional<Edit> sliceFor(List<Node> declarations) {
    boolean hasTemplate =
        declarations.stream()
            .anyMatch(
                node ->
                    !templateParametersAround(node).isEmpty()
                        || node.subtree(Kind.PARAMETER)
                            .anyMatch(it -> new Declaration(it).hasType("auto")));
    return hasTemplate || !program.source().hasLibrary()
        ? Optional.empty()
        : Optional.of(
            DependencyGraph.of(program)
                .slice(SliceCriterion.from(declarations, program.source()).withDepth(0))
                .edit());
  }

  /** A run of the front end that is under way. To close it ends that run. */
  public final class Inquiry implements AutoCloseable {
    private final Questions questions;
    private final Future<String> warnings;

    private Inquiry(Questions questions, Future<String> warnings) {
      this.questions = questions;
      this.warnings = warnings;
    }

    public boolean isAsking() {
      return !questions.all.isEmpty();
    }

    /** Adds its answers to the facts. */
    public void await() throws InterruptedException {
      try (Inquiry ending = this) {
        answers.read(ending.questions.all, ParallelExecutor.await(warnings));
      }
    }

    @Override
    public void close() {
      warnings.cancel(true);
    }
  }

  public void learnAll(Optional<FrontEnd> frontEnd) throws InterruptedException {
    ask(program.nodes(Kind.DECLARATION, Kind.ALIAS).filter(Facts::isAskedAlone).toList(), frontEnd)
        .await();
  }

  /** Whether a declaration is a subject for {@link #ask}. A class answers for its other members. */
  public static boolean isAskedAlone(Node node) {
    return node.is(Kind.DECLARATION, Kind.ALIAS)
        && node.parent().is(Kind.FILE, Kind.MEMBERS)
        && node.enclosing(Kind.BLOCK).isEmpty()
        && (node.has(Kind.FUNCTION_BODY) || new Declaration(node).owner().isEmpty());
  }

  /** The facts for each instantiation of a function. None if the program never instantiates it. */
  public List<Facts> instancesOf(Node function) {
    List<Answers.Instance> all = answers.instances.get(function);
    if (all.isEmpty()) {
      boolean isKnownUnused =
          !answers.instances.isEmpty()
              && answers.asked.contains(function)
              && !templateParametersAround(function).isEmpty();
      return isKnownUnused ? List.of() : List.of(this);
    }
    List<Node> asked =
        templateParametersAround(function).stream().filter(answers.owners::containsKey).toList();
    return all.stream()
        .filter(
            it ->
                asked.isEmpty()
                    || asked.stream()
                        .anyMatch(
                            node -> it.types().containsKey(node) || it.values().containsKey(node)))
        .map(instance -> new Facts(program, answers, Map.of(function, instance)))
        .toList();
  }

  /** The type of an expression, a type's name, a declarator, or for a body that of {@code this}. */
  public Optional<CType> typeOf(Node node) {
    return answerTo(node, Answers.Instance::types)
        .or(() -> new DeclaredTypes(program, this).of(node));
  }

  public Optional<CType> typeOfParameter(Node parameter) {
    return parameter
        .child(Kind.DECLARATOR)
        .or(() -> new Declaration(parameter).type())
        .flatMap(this::typeOf);
  }

  /** The value of a constant expression or a template's parameter, if it is an integer. */
  public Optional<Long> valueOf(Node node) {
    return answerTo(node, Answers.Instance::values)
        .or(() -> new DeclaredTypes(program, this).valueOf(node));
  }

  /** The compiler's type for a node, if that is the same in all instantiations. */
  public Optional<CType> soleTypeOf(Node node) {
    return soleAnswerTo(node, Answers.Instance::types);
  }

  public Optional<Long> soleValueOf(Node node) {
    return soleAnswerTo(node, Answers.Instance::values);
  }

  private <T> Optional<T> soleAnswerTo(Node node, Function<Answers.Instance, Map<Node, T>> kind) {
    List<T> all =
        answers.instances.values().stream()
            .flatMap(it -> Stream.ofNullable(kind.apply(it).get(node)))
            .distinct()
            .toList();
    return all.stream().findFirst().filter(any -> all.size() == 1);
  }

  private <T> Optional<T> answerTo(Node node, Function<Answers.Instance, Map<Node, T>> kind) {
    // A class's template parameter is asked about by each of its functions.
    return Stream.concat(
            chosen.values().stream(),
            Stream.ofNullable(answers.owners.get(node))
                .flatMap(owner -> answers.instances.get(owner).stream().limit(1)))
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
      node.children(Kind.TEMPLATE_HEAD)
          .forEach(head -> parameters.addAll(head.items(Kind.TEMPLATE_PARAMETERS)));
    }
    return parameters;
  }

  /** Whether a function has a {@code this}. */
  public static boolean hasObject(FunctionDecl function, Program program) {
    return program.names().declaredBy(function.node()).stream()
        .map(Symbol::entity)
        .anyMatch(
            entity ->
                entity.isMember()
                    && entity.symbols().stream()
                        .noneMatch(it -> it.declaration().isAnyOf("static")));
  }
}
