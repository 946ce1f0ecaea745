package offcut.lang.c.replay;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;

/**
 * Tells which functions a replay can call as the original does, with nothing else of the program.
 */
final class PlainCalls {
  private static final Set<String> MATHS =
      Tokens.words(
          "abs labs llabs fabs min max fmin fmax fdim fmod remainder fma sqrt rsqrt cbrt hypot pow exp exp2 exp10"
              + " expm1 log log2 log10 log1p sin cos tan sincos sinpi cospi asin acos atan atan2 sinh cosh tanh"
              + " asinh acosh atanh erf erfc lgamma tgamma floor ceil trunc round lround rint lrint nearbyint"
              + " copysign ldexp frexp modf nextafter isnan isinf isfinite signbit y0 y1 yn j0 j1 jn gamma");

  /** Built-ins, atomics, the offload models' own routines, and the names of integer types. */
  private static final Pattern OF_THE_COMPILER =
      Pattern.compile(
          "__.*|atomic[A-Z].*|(omp|acc)_(get|is|in|on)_(?!wtime).*|\\w+_t|assert|make_[a-z]+\\d");

  private static final Set<String> OF_STD =
      Tokens.words("swap clamp lerp midpoint gcd lcm lowest epsilon infinity");

  private final Program program;
  private final Map<Entity, Boolean> closed = new HashMap<>();

  PlainCalls(Program program) {
    this.program = program;
  }

  /** Whether a name is that of a function of the maths library, in any precision. */
  static boolean isMaths(String name) {
    return MATHS.contains(name) || MATHS.contains(name.replaceFirst("[fl]$", ""));
  }

  /**
   * Whether the callee, a name, is a function of the language or a self-contained one of the
   * user's.
   */
  boolean stays(Node callee) {
    List<Entity> meanings = program.names().meanings(callee.last());
    if (meanings.stream().anyMatch(it -> it.role() != Role.FUNCTION || hasBody(it))) {
      return meanings.stream().allMatch(it -> it.role() != Role.FUNCTION || isClosed(it));
    }
    String name = callee.last().word(0);
    return isMaths(name)
        || (callee.startsWith("std") && OF_STD.contains(name))
        || ((callee.children().size() == 1 || callee.startsWith("std"))
            && OF_THE_COMPILER.matcher(name).matches());
  }

  /**
   * Whether it is a library's spelling of a maths function, such as {@code std::sqrt}, for which
   * C's will do.
   */
  boolean isWrappedMaths(Node callee) {
    return callee.children().size() > 1
        && !(callee.startsWith("std") && callee.last().word(0).matches("min|max"))
        && program.names().meanings(callee.last()).isEmpty()
        && isMaths(callee.last().word(0));
  }

  private static boolean hasBody(Entity function) {
    return CodeEdits.functionsOf(function).stream().anyMatch(it -> it.body().isPresent());
  }

  /** Whether a function uses no variable of the program's, and calls only functions that stay. */
  private boolean isClosed(Entity function) {
    if (!closed.containsKey(function)) {
      closed.put(function, true); // A recursive call changes nothing.
      boolean isClosed = true;
      for (FunctionDecl definition : CodeEdits.functionsOf(function)) {
        for (Node name : definition.node().subtree(Kind.NAME).filter(Node::isExpression).toList()) {
          boolean isCallee = Call.through(name).isPresent();
          isClosed &=
              !CodeEdits.refersTo(
                      name,
                      program,
                      it -> it.isGlobal() && it.role() == Role.VARIABLE && !isConstant(it))
                  && (!isCallee || stays(name));
        }
      }
      closed.put(function, isClosed);
    }
    return closed.getOrDefault(function, false);
  }

  /** Whether a variable has one value that its declaration shows. */
  static boolean isConstant(Entity variable) {
    return variable.symbols().stream()
        .anyMatch(
            it ->
                it.declaration().isAnyOf("const", "constexpr")
                    && it.initializer().isPresent()
                    && !it.node().has(Kind.POINTER));
  }
}
