package offcut.toolchain.command;

import java.util.Set;

/** One spelling in a dialect's table of options. */
public record Option(String spelling, Arity arity, Value value, Set<Role> roles) {
  /** Stands for a flag that no row has, and for an input file. */
  static final Option UNKNOWN = new Option("", Arity.NONE, Value.UNKNOWN, Set.of());

  /** Stands for a word for {@code env}. */
  static final Option SETTING = new Option("env", Arity.NEXT, Value.TEXT, Set.of());

  /** Where an option's value stands. */
  public enum Arity {
    /** As in {@code -c}. */
    NONE,
    /** As in {@code -std=c11}. */
    JOINED,
    /** As in {@code -Xlinker -t}. */
    NEXT,
    /** As in {@code -Ia} or {@code -I a}. */
    EITHER,
    /** As in {@code --sysroot=a} or {@code --sysroot a}. */
    EQUALS,
    /** As in {@code -Xarch_device -O1}, where both the rest of the word and the next one count. */
    BOTH
  }

  /** What an option's value is, which says how to move it to another folder. */
  public enum Value {
    TEXT,
    /** A file or folder that is read. */
    INPUT,
    /** A file or folder that is written. */
    OUTPUT,
    /** Arguments for a linker, an assembler or a preprocessor, with commas between them. */
    LIST,
    UNKNOWN
  }

  /** Whether this word starts a flag of this option. */
  boolean matches(String word) {
    return switch (arity) {
      case NONE, NEXT -> word.equals(spelling);
      case EQUALS -> word.equals(spelling) || word.startsWith(spelling + "=");
      case JOINED, BOTH -> word.startsWith(spelling);
      // A long option of some tool, such as -opaque-pointers=0, is no -o with a value.
      case EITHER -> word.startsWith(spelling) && !word.matches("-[a-z][a-z-]{2,}=.*");
    };
  }

  /** Whether a word that matches has its value in the next one. */
  boolean takesNext(String word) {
    return switch (arity) {
      case NONE, JOINED -> false;
      case NEXT, BOTH -> true;
      case EITHER, EQUALS -> word.equals(spelling);
    };
  }
}
