package offcut.lang.lower;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Defect;

/**
 * The words that a lowered program and the checker's runtime share. The runtime gets them from
 * {@link #inC}, so each number is defined only here.
 *
 * <p>A construct becomes OPEN, the events of its clauses, START, its body, and CLOSE. A body that
 * is outlined stands between BEGIN and END, and each iteration of a loop starts with NEXT.
 */
@SuppressWarnings("EnumOrdinal") // Both sides get their numbers from the same order.
public final class Protocol {
  /** The first argument of {@code offcut_event}. */
  public enum Event {
    OPEN,
    START,
    BEGIN,
    NEXT,
    END,
    CLOSE,
    /** The number of teams, gangs or threads. */
    WIDTH,
    /** Another value that must be positive. */
    POSITIVE,
    SAFE_LENGTH,
    /** An {@code if} clause is false, so one thread runs it, or a task is not deferred. */
    SERIAL,
    ON_HOST,
    DEVICE_NUMBER,
    /** The thread of {@code masked}, or the number of a {@code critical} construct's name. */
    FILTER,
    ASYNC,
    WAIT,
    DEPEND,
    /** One index of the iteration that a sink waits for, and the same index of its own. */
    SINK_INDEX,
    SINK,
    SOURCE,
    MAP,
    /** The pointer or descriptor through which a mapped section is reached. */
    ATTACH,
    /** A variable that the body uses, and that is declared outside it. */
    VARIABLE,
    /** A variable of {@code declare target}. */
    RESIDENT,
    LAST_PRIVATE,
    LINEAR,
    TASK_REDUCTION,
    IN_REDUCTION,
    /** A section of an array of pointers, which has no single range of bytes. */
    UNSUPPORTED;

    /** Its number, with these bits of {@link How} above it. */
    public long code(Set<How> how) {
      return ordinal() | bits(how) << 8;
    }
  }

  /** What a scope of the runtime stands for. A combined construct opens several. */
  enum Kind {
    DEVICE,
    DATA,
    ENTER,
    EXIT,
    UPDATE,
    WAIT,
    TEAMS,
    THREADS,
    LOOP,
    TASK,
    TASKGROUP,
    TASKWAIT,
    SINGLE,
    MASKED,
    CRITICAL,
    ORDERED,
    DOACROSS,
    ATOMIC,
    BARRIER,
    FLUSH
  }

  /** What else the runtime must know of a scope. */
  enum Trait {
    OUTLINED,
    OPENACC,
    KERNEL,
    /** A team whose whole body is one loop that it shares out. */
    ONE_LOOP,
    /** A loop that is shared out among teams or gangs. */
    TEAMS,
    THREADS,
    /** A loop that is shared out among the innermost team, whichever that is. */
    BINDS,
    /** A loop whose iterations are concurrent in a single thread too, as in {@code simd}. */
    LANES,
    /** Set by the runtime: each iteration stands for another team. */
    TEAM_EACH,
    /** One member runs all its iterations, so that the last one ends last. */
    IN_ORDER,
    REDUCES,
    BARRIER,
    DEFERRED,
    FENCES,
    /** The compiler maps more of the stack than the region names, as for a lambda's captures. */
    MAPS_STACK,
    MAPS_HEAP,
    SHARED_MEMORY
  }

  /** What a clause does with its item. */
  public enum How {
    TO,
    FROM,
    ALWAYS,
    DELETE,
    PRESENT,
    IF_PRESENT,
    ZERO,
    /** The region has a copy of its own. In a loop, a scalar may be a temporary of each lane. */
    PRIVATE,
    /** If it is a pointer, it keeps the host's address. */
    UNTRANSLATED,
    /** A scalar of {@code lastprivate}, on whose value no iteration may rely. */
    UNSET,
    /** Under {@code conditional}, the last value that any iteration has set is kept. */
    KEEPS_LAST,
    /** Set by the runtime: a pointer to data that is not mapped. */
    DANGLES
  }

  private Protocol() {}

  static int numberOf(Kind kind) {
    return kind.ordinal();
  }

  public static Defect defectOf(int number) {
    return Defect.values()[number];
  }

  public static long bits(Set<? extends Enum<?>> flags) {
    return flags.stream().mapToLong(flag -> 1L << flag.ordinal()).sum();
  }

  /** All these names, and those of the defects, as an enum of C and C++. */
  public static String inC() {
    return Streams.concat(
            constants("EVENT_", Event.values(), ""),
            constants("KIND_", Kind.values(), ""),
            constants("TRAIT_", Trait.values(), "1 << "),
            constants("HOW_", How.values(), "1 << "),
            constants("DEFECT_", Defect.values(), ""))
        .collect(joining(",\n", "enum {\n", "\n};\n"));
  }

  private static Stream<String> constants(String prefix, Enum<?>[] values, String shift) {
    return Stream.of(values).map(value -> prefix + value.name() + " = " + shift + value.ordinal());
  }
}
