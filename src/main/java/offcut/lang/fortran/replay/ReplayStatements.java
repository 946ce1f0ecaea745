package offcut.lang.fortran.replay;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.lang.replay.Contents;
import offcut.lang.replay.NumberType;
import offcut.lang.replay.Piece;
import offcut.lang.replay.Recording;
import offcut.lang.replay.Shape;
import offcut.lang.replay.Value;

/** Writes the statements that record the slots of a piece, and those that set them up again. */
record ReplayStatements(PlainStatements piece) {
  /** A driver pays for each execution, so a small one counts as this many bytes. */
  private static final int LEAST_COST = 8192;

  /** The statements before a piece, which start with its declarations, and those after it. */
  record Frame(List<String> before, List<String> after) {}

  /**
   * As for C, every execution is recorded until a sixth of the budget is used, and then ever fewer.
   */
  List<String> recording() {
    List<String> out = Lists.newArrayList("block");
    Set<String> names =
        piece.slots.stream()
            .flatMap(slot -> Text.words(slot.value()).stream())
            .collect(toImmutableSet());
    Text.words("int lbound shape storage_size product mod max allocated associated present")
        .stream()
        .filter(name -> !names.contains(name))
        .forEach(name -> out.add("intrinsic " + name));
    out.addAll(
        List.of(
            "integer(8), save :: offcut_run = 0, offcut_offered = 0, offcut_written = 0, offcut_budget = 0",
            "integer, save :: offcut_unit, offcut_status",
            "integer(8) offcut_cost",
            "character(20) offcut_text",
            "offcut_run = offcut_run + 1",
            "if (offcut_run == 1) then",
            "open (newunit=offcut_unit, file='"
                + Recording.INPUTS
                + "', access='stream', status='new', iostat=offcut_status)",
            "call get_environment_variable('" + Recording.BUDGET + "', offcut_text)",
            "read (offcut_text, *) offcut_budget",
            "end if",
            "offcut_cost = " + LEAST_COST));
    for (Slot slot : piece.slots.stream().filter(it -> it.rank() > 0).toList()) {
      out.addAll(
          guarded(
              slot,
              "offcut_cost = offcut_cost + product(int(shape("
                  + slot.bounds()
                  + "), 8)) * (storage_size("
                  + slot.value()
                  + ") / 8)"));
    }
    out.addAll(
        List.of(
            "if (offcut_status == 0 .and. mod(offcut_run, offcut_offered / (offcut_budget / 6) + 1) == 0) then",
            "offcut_written = offcut_written + offcut_cost",
            "if (offcut_written > offcut_budget) stop"));
    for (int i = 0; i < piece.slots.size(); i++) {
      out.addAll(record(i));
    }
    out.addAll(List.of("end if", "offcut_offered = offcut_offered + offcut_cost", "end block"));
    return out;
  }

  /** An array that is not there has no elements, and such a scalar has bytes that mean nothing. */
  private List<String> record(int number) {
    Slot slot = piece.slots.get(number);
    String size = "storage_size(" + slot.value() + ") / 8";
    String head =
        "write (offcut_unit) offcut_run, int(["
            + number
            + ", "
            + slot.sort().code()
            + " + "
            + size
            + ", "
            + slot.rank();
    String bounds =
        slot.rank() == 0 ? "" : ", lbound(" + slot.bounds() + "), shape(" + slot.bounds() + ")";
    String there = head + bounds + "], 4), " + slot.value();
    if (slot.guards().isEmpty()) {
      return List.of(there);
    }
    String absent =
        slot.rank() == 0
            ? head + "], 4), repeat(achar(0), " + size + ")"
            : head + ", 1".repeat(slot.rank()) + ", 0".repeat(slot.rank()) + "], 4)";
    List<String> out = Lists.newArrayList("offcut_text = 'absent'");
    out.addAll(guarded(slot, there, "offcut_text = ''"));
    out.add("if (offcut_text == 'absent') " + absent);
    return out;
  }

  /** Fortran may evaluate all of a conjunction, so each guard has a construct of its own. */
  private static List<String> guarded(Slot slot, String... statements) {
    return Streams.concat(
            slot.guards().stream().map(guard -> "if (" + guard + ") then"),
            Stream.of(statements),
            slot.guards().stream().map(any -> "end if"))
        .toList();
  }

  /** Reads each execution, runs the piece, and writes the same records. */
  Frame driver(Map<Integer, Shape> layout) {
    List<String> before = new ArrayList<>();
    List<String> reads = new ArrayList<>();
    List<String> after = new ArrayList<>();
    for (int i = 0; i < piece.slots.size(); i++) {
      Slot slot = piece.slots.get(i);
      int rank = slot.rank();
      String head = "offcut_head" + i;
      before.add(deferred(i, requireNonNull(layout.get(i)).type()));
      before.add("integer(4) " + head + "(" + (3 + 2 * rank) + ")");
      reads.add("read (offcut_in, iostat=offcut_status) offcut_run, " + head);
      reads.add("if (offcut_status /= 0) exit");
      String release = "if (allocated(" + slot.name() + ")) deallocate (" + slot.name() + ")";
      if (rank > 0) {
        String bounds =
            IntStream.range(0, rank)
                .mapToObj(
                    d ->
                        "%1$s(%2$d):%1$s(%2$d) + %1$s(%3$d) - 1"
                            .formatted(head, 4 + d, 4 + rank + d))
                .collect(joining(", "));
        reads.addAll(List.of(release, "allocate (" + slot.name() + "(" + bounds + "))"));
      }
      reads.add("read (offcut_in) " + slot.name());
      if (piece.allocated.contains(i)) {
        reads.add(release);
      } else {
        after.add("write (offcut_out) offcut_run, " + head + ", " + slot.name());
      }
    }
    before.addAll(
        List.of(
            "integer(8) offcut_run",
            "integer offcut_in, offcut_out, offcut_status",
            "open (newunit=offcut_in, file='" + Recording.INPUTS + "', access='stream')",
            "open (newunit=offcut_out, file='" + Recording.OUTPUTS + "', access='stream')",
            "do"));
    before.addAll(reads);
    before.addAll(List.of("print *, offcut_run", "flush (6)"));
    after.add("end do");
    return new Frame(before, after);
  }

  /** The declaration of a scalar, or of an array that is yet to be allocated. */
  private String deferred(int number, NumberType type) {
    Slot slot = piece.slots.get(number);
    return slot.rank() == 0
        ? typeOf(type) + " " + slot.name()
        : typeOf(type)
            + ", allocatable :: "
            + slot.name()
            + "("
            + ":, ".repeat(slot.rank() - 1)
            + ":)";
  }

  /**
   * Runs the piece once. If it is opaque, the optimiser knows no scalar's value, and an array that
   * had a descriptor has one.
   */
  Frame replay(Map<Integer, Contents> inputs, Optional<Piece.Shown> shown, boolean isOpaque) {
    ListMultimap<String, String> byType = LinkedListMultimap.create();
    List<String> declarations = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < piece.slots.size(); i++) {
      Slot slot = piece.slots.get(i);
      Contents contents = requireNonNull(inputs.get(i));
      Shape shape = contents.shape();
      String bounds =
          IntStream.range(0, slot.rank())
              .mapToObj(
                  d ->
                      (shape.lower().get(d) == 1 ? "" : shape.lower().get(d) + ":")
                          + shape.upper().get(d))
              .collect(joining(", ", "(", ")"));
      if (piece.allocated.contains(i) || (isOpaque && slot.isAllocatable())) {
        declarations.add(deferred(i, shape.type()));
        values.addAll(
            piece.allocated.contains(i)
                ? List.of()
                : List.of("allocate (" + slot.name() + bounds + ")"));
      } else {
        boolean isHidden =
            isOpaque
                && slot.rank() == 0
                && !piece.changed.contains(i)
                && !piece.setFirst.contains(i);
        byType.put(
            typeOf(shape.type()) + (isHidden ? ", volatile :: " : " "),
            slot.name() + (slot.rank() == 0 ? "" : bounds));
      }
      if (!piece.allocated.contains(i) && !piece.setFirst.contains(i)) {
        values.addAll(assignments(slot.name(), contents));
      }
    }
    byType.asMap().forEach((type, names) -> declarations.add(type + String.join(", ", names)));
    declarations.addAll(values);
    return new Frame(
        declarations,
        shown
            .map(
                it ->
                    List.of(
                        "print *, " + element(piece.slots.get(it.slot()).name(), it.subscripts())))
            .orElse(List.of()));
  }

  private static List<String> assignments(String name, Contents contents) {
    Shape shape = contents.shape();
    SortedMap<List<Integer>, Value> listed = contents.listed();
    if (shape.rank() == 0) {
      return List.of(name + " = " + literalOf(contents.value()));
    } else if (shape.rank() == 1
        && contents.elements().size() == shape.count()
        && 3L * listed.size() > shape.count()) {
      return List.of(
          IntStream.rangeClosed(shape.lower().get(0), shape.upper().get(0))
              .mapToObj(i -> literalOf(requireNonNull(contents.elements().get(List.of(i)))))
              .collect(joining(", ", name + " = [", "]")));
    }
    String counted = "[(i_, i_ = 1, " + shape.count() + ")]";
    String rest =
        contents
            .rest()
            .map(
                value ->
                    value.isZero() && value.type().sort() != NumberType.Sort.LOGICAL
                        ? "0"
                        : literalOf(value))
            .orElse(shape.rank() == 1 ? counted : "reshape(" + counted + ", shape(" + name + "))");
    List<String> out = Lists.newArrayList(name + " = " + rest);
    listed.forEach(
        (subscripts, value) -> out.add(element(name, subscripts) + " = " + literalOf(value)));
    return out;
  }

  private static String element(String name, List<Integer> subscripts) {
    return subscripts.isEmpty() ? name : name + "(" + Joiner.on(", ").join(subscripts) + ")";
  }

  private static String typeOf(NumberType type) {
    String name =
        type.sort() == NumberType.Sort.SIGNED ? "integer" : Ascii.toLowerCase(type.sort().name());
    return name + (type.partSize() == Integer.BYTES ? "" : "(" + type.partSize() + ")");
  }

  /** No constant is a NaN or an infinity, so those are made of their bits. */
  private static String literalOf(Value value) {
    NumberType type = value.type();
    return switch (type.sort()) {
      case LOGICAL -> value.isZero() ? ".false." : ".true.";
      case COMPLEX ->
          "cmplx("
              + realOf(value)
              + ", "
              + realOf(value.imaginary())
              + ", "
              + type.partSize()
              + ")";
      case REAL -> realOf(value);
      default -> value.digits() + (type.size() == Integer.BYTES ? "" : "_" + type.size());
    };
  }

  private static String realOf(Value value) {
    boolean isDouble = value.type().partSize() == Double.BYTES;
    if (!Double.isFinite(value.real())) {
      return "transfer(" + value.bits() + (isDouble ? "_8, 1d0)" : ", 1.0)");
    }
    String digits = value.digits();
    return !isDouble ? digits : digits.contains("e") ? digits.replace("e", "d") : digits + "d0";
  }
}
