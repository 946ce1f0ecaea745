package offcut.lang.c.syntax;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import offcut.lang.c.syntax.grammar.OffloadParser;

/** Maps keywords and operators to the grammar's token types. Those that parse alike share one. */
final class TokenTypes {
  private static final Map<String, Integer> TYPES = new HashMap<>();

  static {
    for (int type = 1; type <= OffloadParser.VOCABULARY.getMaxTokenType(); type++) {
      String quoted = OffloadParser.VOCABULARY.getLiteralName(type);
      if (quoted != null) {
        TYPES.put(quoted.substring(1, quoted.length() - 1), type);
      }
    }
    define(
        OffloadParser.BUILTIN,
        "void bool _Bool char short int long float double signed unsigned auto char8_t "
            + "char16_t char32_t __int128 __signed__ __signed _Complex __complex__ __float128 "
            + "_Float16 __fp16 __bf16 __auto_type");
    define(
        OffloadParser.QUALIFIER,
        "const volatile restrict __restrict __restrict__ __const __const__ __volatile "
            + "__volatile__ _Nonnull _Nullable _Atomic __global __local __constant __private "
            + "__generic __kernel __read_only __write_only __read_write");
    define(
        OffloadParser.STORAGE,
        "static inline __inline __inline__ constexpr consteval constinit virtual friend "
            + "mutable register thread_local _Thread_local __thread _Noreturn __global__ "
            + "__device__ __host__ __shared__ __constant__ __managed__ __forceinline__ "
            + "__noinline__ __grid_constant__");
    define(OffloadParser.CLASS_KEY, "struct class union");
    define(OffloadParser.ACCESS, "public protected private");
    define(OffloadParser.GNU_ATTRIBUTE, "__attribute__ __attribute");
    define(OffloadParser.ALIGNAS, "alignas _Alignas __declspec __launch_bounds__ __align__");
    define(
        OffloadParser.TYPEOF,
        "decltype __decltype typeof __typeof __typeof__ __underlying_type _BitInt");
    define(OffloadParser.NAMED_CAST, "static_cast const_cast reinterpret_cast dynamic_cast");
    define(OffloadParser.SIZEOF, "sizeof alignof _Alignof __alignof __alignof__ typeid");
    define(OffloadParser.ASM, "asm __asm __asm__");
    define(OffloadParser.CONSTANT, "true false nullptr this __null");
    define(OffloadParser.COMPOUND_ASSIGN, "+= -= *= /= %= &= |= ^= <<= >>=");
    define(OffloadParser.COMPARISON, "== != <= >= <=>");
    define(OffloadParser.PREFIX, "__real__ __imag__ co_await not");
    define(OffloadParser.STEP, "++ --");
    define(OffloadParser.PARENS, "(");
    define(OffloadParser.BRACKETS, "[");
    define(OffloadParser.BRACES, "{");
    define(OffloadParser.CHEVRONS, "<<<");
    define(of("static_assert"), "_Static_assert");
    define(of("return"), "co_return");
    define(of("throw"), "co_yield");
    define(of("&&"), "and");
    define(of("||"), "or");
  }

  private static final Set<String> OPENCL_QUALIFIERS =
      Tokens.words("kernel global local constant private generic read_only write_only read_write");

  static final int SEMICOLON = of(";");
  static final int COMMA = of(",");
  static final int COLON = of(":");
  static final int SCOPE = of("::");
  static final int LESS = of("<");
  static final int OPERATOR = of("operator");
  static final int TEMPLATE = of("template");

  private TokenTypes() {}

  /**
   * Finds the keywords that are ordinary names in other dialects. OpenCL's qualifiers stand before
   * a whole declaration, as in {@code global Cell *cells}, and a module's {@code export} before a
   * word or a block.
   */
  static void markContextualKeywords(Tokens tokens) {
    for (int i = 0; i < tokens.count(); i++) {
      if (OPENCL_QUALIFIERS.contains(tokens.spelling(i)) && startsDeclaration(tokens, i + 1)) {
        tokens.retype(i, OffloadParser.QUALIFIER);
      } else if (tokens.is(i, "export")
          && tokens.type(i - 1) != OffloadParser.CLASS_KEY
          && tokens.spelling(i + 1).matches("[{\\w]\\w*")) {
        tokens.retype(i, OffloadParser.EXPORT);
      }
    }
  }

  private static boolean startsDeclaration(Tokens tokens, int first) {
    int type = first;
    while (tokens.type(type) == OffloadParser.QUALIFIER) {
      type++;
    }
    return switch (tokens.type(type)) {
      case OffloadParser.BUILTIN, OffloadParser.CLASS_KEY, OffloadParser.GNU_ATTRIBUTE -> true;
      case OffloadParser.IDENTIFIER -> tokens.isIdentifier(type + 1) || tokens.is(type + 1, "*");
      default -> false;
    };
  }

  private static int of(String spelling) {
    return TYPES.getOrDefault(spelling, OffloadParser.OTHER);
  }

  /** Refines the type that the {@link Lexer} gave a token. */
  static int refine(int type, String spelling) {
    boolean bySpelling = type == OffloadParser.IDENTIFIER || type == OffloadParser.OTHER;
    return bySpelling ? TYPES.getOrDefault(spelling, type) : type;
  }

  private static void define(int type, String spellings) {
    for (String spelling : Tokens.words(spellings)) {
      TYPES.put(spelling, type);
    }
  }
}
