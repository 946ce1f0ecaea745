package offcut.lang.c.extract;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.toolchain.family.EmittedFunction;
import offcut.toolchain.message.FaultClues;

/**
 * A function that may be the one at fault.
 *
 * @param score how likely that is. It is 0 for ordinary code that the failure does not name.
 */
record Suspect(FunctionDecl function, EmittedFunction known, int score) {
  /** Types that a GPU has no instructions for, or has only in some generations. */
  static final Pattern RARE_TYPE =
      Pattern.compile("(unsigned )?__int128|long double|_Float16|__fp16|__bf16|__float128");

  private static final int LARGEST_BODY = 2000;

  /** The user's own functions and lambdas, the likeliest first. */
  static List<Suspect> inOwnCode(Program program, FaultClues clues) {
    return ranked(
        program
            .ownCode()
            .functions()
            .map(function -> of(function, EmittedFunction.UNKNOWN, program, clues)));
  }

  /** The definitions that the compiler has emitted, in headers too, the likeliest first. */
  static List<Suspect> amongEmitted(
      List<EmittedFunction> emitted, Program program, FaultClues clues) {
    String text = program.source().text();
    int[] lineEnds =
        IntStream.range(0, text.length()).filter(i -> text.charAt(i) == '\n').toArray();
    ListMultimap<Integer, EmittedFunction> byLine = Multimaps.index(emitted, EmittedFunction::line);
    List<Suspect> suspects = new ArrayList<>();
    for (FunctionDecl function : program.functions().toList()) {
      int start = function.name().orElse(function.node()).start();
      for (EmittedFunction known : byLine.get(-Arrays.binarySearch(lineEnds, start))) {
        suspects.add(of(function, known, program, clues));
      }
    }
    return ranked(suspects.stream());
  }

  private static List<Suspect> ranked(Stream<Suspect> suspects) {
    return suspects
        .filter(it -> it.function.body().filter(body -> body.size() <= LARGEST_BODY).isPresent())
        .sorted(comparingInt(Suspect::score).reversed())
        .toList();
  }

  private static Suspect of(
      FunctionDecl function, EmittedFunction known, Program program, FaultClues clues) {
    List<Node> nodes = new ArrayList<>();
    function.body().ifPresent(body -> collect(body, nodes));
    List<Node> rare = nodes.stream().filter(node -> isRare(node, program)).toList();
    boolean hasRareType =
        known.types().values().stream().anyMatch(RARE_TYPE.asPredicate())
            && nodes.stream().anyMatch(node -> node.is(Kind.BINARY, Kind.CAST, Kind.ASSIGNMENT));
    int score = rare.isEmpty() && !hasRareType ? 0 : 3;
    score += rare.stream().anyMatch(node -> clues.mentions(node.word(0))) ? 3 : 0;
    // A lambda goes by the name of the function that holds it.
    Optional<Node> name =
        function.name().or(() -> FunctionDecl.around(function.node()).flatMap(FunctionDecl::name));
    score += name.filter(it -> clues.namesFunction(it.last().word(0))).isPresent() ? 2 : 0;
    return new Suspect(function, known, score);
  }

  /** A lambda is a suspect of its own, and counts for nothing in the function around it. */
  private static void collect(Node node, List<Node> nodes) {
    nodes.add(node);
    node.children().stream()
        .filter(child -> !child.is(Kind.LAMBDA))
        .forEach(child -> collect(child, nodes));
  }

  /** Whether it is of what little in a program is more than arithmetic, loads, stores and calls. */
  private static boolean isRare(Node node, Program program) {
    return switch (node.kind()) {
      case ASM_STATEMENT, CONSTRUCT -> true;
      case BUILTIN_TYPE -> RARE_TYPE.matcher(node.spelling()).find();
      case CALL ->
          node.word(0).startsWith("__")
              && node.first().is(Kind.NAME)
              && program.names().meanings(node.first().last()).isEmpty();
      case DIMENSION ->
          CodeEdits.mentions(node, program, entity -> entity.role().isValue() && entity.isLocal());
      default -> false;
    };
  }
}
