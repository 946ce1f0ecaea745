package offcut.lang.c.analysis;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import offcut.lang.api.Constraints;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;
import offcut.lang.c.types.Meanings;

/**
 * The errors in a program that can be found without a compiler. A candidate that has an error which
 * the original lacks is not tested. That saves tests, and keeps the code valid where a compiler
 * would crash before it reports the error.
 */
public final class ValidityCheck {
  /** What a pass may bring into a program with kernels, whose compiler declares it. */
  private static final Set<String> ALWAYS_DECLARED =
      Set.of("cudaDeviceSynchronize", "hipDeviceSynchronize");

  /** Compilers take one of these alone for a complex {@code double}, but no standard does. */
  private static final Set<String> COMPLEX = Tokens.words("_Complex __complex__ __complex");

  private static final Set<String> SHORT_CIRCUITS = Tokens.words("&& ||");

  private final long opaqueTokens;
  private final Set<String> withoutReturn = new HashSet<>();
  private final long missingTypes;
  private final long neverConstant;
  private final long plainErrors;
  private final Set<String> undeclared;
  private final Set<String> undefined;
  private int endlessRecursions;
  private boolean lacksMain;

  private ValidityCheck(Program program) {
    Constraints constraints = program.constraints();
    opaqueTokens = program.nodes(Kind.TOKEN).filter(ValidityCheck::shouldParse).count();
    missingTypes =
        program.nodes(Kind.DECLARATION).filter(node -> lacksType(node, program)).count()
            + program
                .nodes(Kind.BUILTIN_TYPE)
                .filter(type -> type.size() == 1 && COMPLEX.contains(type.word(0)))
                .count();
    neverConstant =
        program
            .functions()
            .filter(function -> isNeverConstant(function, program, new HashSet<>()))
            .count();
    plainErrors = new PlainErrors(program).count();
    undeclared = Sets.difference(program.names().undeclared(), ALWAYS_DECLARED);
    undefined = constraints.links() ? undefined(program) : Set.of();
    lacksMain = constraints.links();
    for (FunctionDecl function : program.functions().toList()) {
      function.body().ifPresent(body -> checkDefinition(function, body, constraints.runs()));
    }
  }

  public static ValidityCheck of(Program program) {
    return new ValidityCheck(program);
  }

  /** Whether every error found here is also in {@code base}, by name or by count. */
  public boolean addsNothingTo(ValidityCheck base) {
    return opaqueTokens <= base.opaqueTokens
        && base.withoutReturn.containsAll(withoutReturn)
        && missingTypes <= base.missingTypes
        && neverConstant <= base.neverConstant
        && plainErrors <= base.plainErrors
        && base.undeclared.containsAll(undeclared)
        && base.undefined.containsAll(undefined)
        && endlessRecursions <= base.endlessRecursions
        && (base.lacksMain || !lacksMain);
  }

  private void checkDefinition(FunctionDecl function, Node body, boolean runs) {
    String name = function.name().map(own -> own.last().word(0)).orElse("");
    if (function.isMain()) {
      lacksMain = false;
    } else if (function.returnsValue() && fallsThrough(body)) {
      withoutReturn.add(name);
    }
    // An optimiser may delete an endless recursion, so the reference run need not reveal it.
    if (runs
        && body.subtree(Kind.CALL).anyMatch(call -> call.first().spelling().equals(name))
        && body.subtree().noneMatch(node -> node.is(Kind.CONDITION, Kind.CONDITIONAL))) {
      endlessRecursions++;
    }
  }

  /**
   * Whether a {@code constexpr} function always calls one that is never constant. That is invalid,
   * but in a template no compiler says so.
   */
  private static boolean isNeverConstant(FunctionDecl function, Program program, Set<Node> seen) {
    if (!function.declaration().isAnyOf("constexpr")
        || function.body().isEmpty()
        || !seen.add(function.node())) {
      return false;
    }
    return alwaysRun(function.body().get())
        .takeWhile(
            part ->
                !part.kind().isStatement()
                    || part.is(Kind.EXPRESSION_STATEMENT, Kind.RETURN_STATEMENT))
        .filter(
            part ->
                part.subtree()
                    .noneMatch(
                        node ->
                            node.is(Kind.CONDITIONAL, Kind.LAMBDA)
                                || SHORT_CIRCUITS.contains(node.wordAfter())))
        .flatMap(part -> part.subtree(Kind.CALL))
        .anyMatch(call -> callsNonConstant(call.first(), program, seen));
  }

  /** The callee may be an address, which stands in for a function that a link would miss. */
  private static boolean callsNonConstant(Node callee, Program program, Set<Node> seen) {
    if (callee.is(Kind.PARENTHESES)) {
      return callee.has(Kind.CAST);
    }
    List<Entity> meanings = new Meanings(program).of(callee);
    return !meanings.isEmpty()
        && meanings.stream()
            .flatMap(entity -> entity.symbols().stream())
            .allMatch(
                it ->
                    it.role() == Role.FUNCTION
                        && (!it.declaration().isAnyOf("constexpr", "consteval")
                            || it.function()
                                .filter(own -> isNeverConstant(own, program, seen))
                                .isPresent()));
  }

  /**
   * The parts of a statement that run in any case: those of a block, the condition of an {@code
   * if}, and its branch if that condition is a constant that holds.
   */
  private static Stream<Node> alwaysRun(Node statement) {
    if (statement.is(Kind.BLOCK)) {
      return statement.children().stream().flatMap(ValidityCheck::alwaysRun);
    }
    if (!statement.is(Kind.IF_STATEMENT)) {
      return Stream.of(statement);
    }
    return statement.first().spelling().matches("\\( ([1-9]\\d*|true|! 0|! false) \\)")
        ? alwaysRun(statement.children().get(1))
        : Stream.of(statement.first(), statement);
  }

  /** Preprocessor lines other than pragmas are always opaque, which is no error. */
  private static boolean shouldParse(Node token) {
    return token.enclosing(Kind.DIRECTIVE).map(line -> line.word(1).equals("pragma")).orElse(true);
  }

  private static boolean fallsThrough(Node statement) {
    return switch (statement.kind()) {
      case RETURN_STATEMENT -> statement.children().isEmpty();
      case OPAQUE -> false;
      case BLOCK -> statement.children().stream().allMatch(ValidityCheck::fallsThrough);
      case IF_STATEMENT ->
          statement.children().size() < 3
              || statement.children().stream().skip(1).anyMatch(ValidityCheck::fallsThrough);
      case SWITCH_STATEMENT, TRY_STATEMENT -> statement.find(Kind.RETURN_STATEMENT).isEmpty();
      default -> !statement.startsWith("throw");
    };
  }

  private static boolean lacksType(Node node, Program program) {
    return new Declaration(node).type().isEmpty()
        && node.size() != 1
        && program.names().declaredBy(node).stream().noneMatch(ValidityCheck::needsNoType);
  }

  /** True for constructors, conversion operators and deduction guides. */
  private static boolean needsNoType(Symbol symbol) {
    return symbol.role() == Role.CONSTRUCTOR
        || symbol.part().has(Kind.TYPE_ID)
        || symbol.node().has(Kind.TRAILING_RETURN);
  }

  /** The functions and variables that are used, but only declared. */
  private static Set<String> undefined(Program program) {
    Set<String> undefined = new HashSet<>();
    for (Entity entity :
        program.entities(Role.FUNCTION, Role.CONSTRUCTOR, Role.VARIABLE).toList()) {
      if (entity.isUsedUnnamed() || !entity.allUses().isEmpty()) {
        Map<String, Boolean> isDefined = new HashMap<>();
        for (Symbol symbol : entity.symbols()) {
          isDefined.merge(linkName(symbol), isDefinition(symbol), Boolean::logicalOr);
        }
        undefined.addAll(Maps.filterValues(isDefined, defined -> !defined).keySet());
      }
    }
    return undefined;
  }

  private static boolean isDefinition(Symbol symbol) {
    return symbol.initializer().isPresent()
        || symbol
            .function()
            .map(function -> function.body().isPresent())
            .orElse(!symbol.declaration().isAnyOf("extern"));
  }

  /** A rough mangled name: it tells overloads apart by arity and by pointers to const. */
  private static String linkName(Symbol symbol) {
    String name = symbol.entity().name();
    return symbol
        .function()
        .map(
            function -> name + Lists.transform(function.parameters(), ValidityCheck::pointsToConst))
        .orElse(name);
  }

  private static boolean pointsToConst(Node parameter) {
    return parameter.startsWith("const") && parameter.find(Kind.POINTER).isPresent();
  }
}
