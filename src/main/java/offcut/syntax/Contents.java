package offcut.syntax;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the inside of a group is split into units, and which rules are tried on each, in order. */
record Contents(Split split, List<Entry> entries) {
  /** Where one unit ends. */
  enum Split {
    DECLARATIONS,
    STATEMENTS,
    COMMAS,
    SEMICOLONS,
    WHOLE
  }

  private static final Map<Kind, Contents> BY_KIND = new EnumMap<>(Kind.class);

  static {
    define(Kind.FILE, Split.DECLARATIONS, Entry.MEMBER);
    define(Kind.MEMBERS, Split.DECLARATIONS, Entry.MEMBER);
    define(Kind.BLOCK, Split.STATEMENTS, Entry.STATEMENT, Entry.MEMBER);
    define(Kind.CONDITION, Split.SEMICOLONS, Entry.CONDITION, Entry.EXPRESSION);
    define(Kind.REQUIREMENTS, Split.SEMICOLONS, Entry.REQUIREMENT);
    define(Kind.PARAMETERS, Split.COMMAS, Entry.PARAMETER, Entry.VALUE);
    define(Kind.TEMPLATE_PARAMETERS, Split.COMMAS, Entry.TEMPLATE_PARAMETER);
    define(Kind.TEMPLATE_ARGUMENTS, Split.COMMAS, Entry.TYPE, Entry.VALUE);
    define(Kind.ARGUMENTS, Split.COMMAS, Entry.VALUE, Entry.TYPE);
    define(Kind.LAUNCH_CONFIGURATION, Split.COMMAS, Entry.VALUE);
    define(Kind.INIT_LIST, Split.COMMAS, Entry.VALUE);
    define(Kind.ENUMERATORS, Split.COMMAS, Entry.ENUMERATOR);
    define(Kind.CAPTURES, Split.COMMAS, Entry.CAPTURE);
    define(Kind.BINDINGS, Split.COMMAS, Entry.BINDING);
    define(Kind.ATTRIBUTE_LIST, Split.COMMAS, Entry.ATTRIBUTE);
    define(Kind.PARENTHESES, Split.WHOLE, Entry.EXPRESSION, Entry.TYPE);
    define(Kind.CAST_TYPE, Split.WHOLE, Entry.TYPE);
    define(Kind.INDEX, Split.WHOLE, Entry.SECTION);
    define(Kind.DIMENSION, Split.WHOLE, Entry.EXPRESSION);
    define(Kind.NESTED, Split.WHOLE, Entry.DECLARATOR);
    define(Kind.ASM_OPERANDS, Split.WHOLE, Entry.ASM);
    define(Kind.CLAUSE_ARGUMENTS, Split.WHOLE, Entry.CLAUSE);
    define(Kind.DIRECTIVE, Split.WHOLE, Entry.PRAGMA);
  }

  /** Null for a kind that is no group. */
  static @Nullable Contents of(Kind kind) {
    return BY_KIND.get(kind);
  }

  private static void define(Kind kind, Split split, Entry... entries) {
    BY_KIND.put(kind, new Contents(split, List.of(entries)));
  }
}
