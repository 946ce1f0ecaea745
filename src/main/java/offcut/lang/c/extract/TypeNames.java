package offcut.lang.c.extract;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.types.CType;

/**
 * Spells the types that a compiler has printed. A class that the small program defines keeps its
 * name, so {@code md::Force<Lib::Space, double>} becomes {@code md::Force<Space1, double>}. Any
 * other becomes a stand-in.
 *
 * @param kept the full names of the classes and enums that the program defines, with no arguments
 */
record TypeNames(StandIns standIns, Set<String> kept, Program program) {
  /** The names of all the program's classes, enums and typedefs. */
  private record Declared(Set<String> names) {
    Declared(Program program) {
      this(
          program
              .symbols(Role.CLASS, Role.ENUM, Role.TYPEDEF)
              .map(it -> it.entity().name())
              .collect(toImmutableSet()));
    }
  }

  private static final Pattern ANONYMOUS =
      Pattern.compile("(\\(anonymous namespace\\)|\\{anonymous})::");
  private static final Pattern CLOSURE = Pattern.compile("^\\(lambda at |::<lambda\\(.*>$");

  /** GCC puts the function before the name of a local class. */
  private static final Pattern FUNCTION_SCOPE = Pattern.compile("^.*\\)( const)?::");

  private static final Pattern ARGUMENT =
      Pattern.compile("((?:const |volatile )*)(.*?)((?: ?(?:[*&]|const$))*)");
  private static final Pattern NEEDS_NO_DECLARATION =
      Pattern.compile(
          "-?\\d.*|'.*|true|false|((un)?signed|char|short|int|long|float|double|bool|void|__int128| )+");

  static boolean isClosure(CType type) {
    return CLOSURE.matcher(type.core()).find();
  }

  boolean isKept(CType type) {
    return type.sort() != CType.Sort.BUILT_IN
        && !isClosure(type)
        && (kept.contains(plain(type.coreWithoutArguments())) || isCompilers(type));
  }

  /** Whether the compiler declares it in every source, as nvcc does {@code dim3}. */
  private boolean isCompilers(CType type) {
    return type.size() > 0
        && type.core().matches("\\w+")
        && !program.analysis(Declared.class, Declared::new).names.contains(type.core());
  }

  private static String plain(String name) {
    return ANONYMOUS.matcher(name).replaceAll("").replaceFirst(FUNCTION_SCOPE.pattern(), "");
  }

  String declare(CType type, String name) {
    return type.declare(
        isKept(type)
            ? withStandIns(ANONYMOUS.matcher(type.core()).replaceAll(""))
            : standIns.nameOf(type),
        name);
  }

  String spell(CType type) {
    return declare(type, "");
  }

  /** Spells each template argument in the name of a kept class. */
  private String withStandIns(String name) {
    StringBuilder out = new StringBuilder();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      depth -= c == '>' || c == ')' ? 1 : 0;
      if ((depth == 0 && c == '>') || (depth == 1 && c == ',')) {
        out.append(argument(name.substring(start, i).strip()));
      }
      if (depth == 0 || (depth == 1 && c == ',')) {
        out.append(c);
        start = i + 1;
      }
      depth += c == '<' || c == '(' ? 1 : 0;
    }
    return out.toString().replaceFirst("^.*\\(\\)( const)?::", "");
  }

  private String argument(String text) {
    Matcher parts = ARGUMENT.matcher(text);
    if (text.isEmpty()
        || !parts.matches()
        || NEEDS_NO_DECLARATION.matcher(parts.group(2)).matches()) {
      return text;
    }
    return parts.group(1)
        + spell(new CType(parts.group(2), CType.Sort.CLASS, 0, 1, List.of()))
        + parts.group(3);
  }
}
