package offcut.lang.c.replay;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import offcut.lang.replay.Contents;
import offcut.lang.replay.NumberType;
import offcut.lang.replay.Shape;
import offcut.lang.replay.Value;

/**
 * Declares the slots of a piece as the plain variables of a replay, and gives them their values.
 */
final class Variables {
  private static final long MOST_BYTES = 1L << 30;

  /** A larger local array is static. */
  private static final long MOST_ON_STACK = 4096;

  /** An array's values are one list if that needs no more zeros than this before its last value. */
  private static final int MOST_PADDING = 12;

  private final List<Slot> slots;
  private final Map<Integer, Contents> inputs = new HashMap<>();

  /**
   * A slot that the recorded build never uses, as in a branch for the other build, holds zeros. If
   * it is an array, it reaches as far as the others of its rank.
   */
  Variables(List<Slot> slots, Map<Integer, Contents> recorded) {
    this.slots = slots;
    inputs.putAll(recorded);
    for (int i = 0; i < slots.size(); i++) {
      int rank = slots.get(i).rank();
      Contents known = recorded.get(i);
      if (known == null) {
        Shape shape =
            recorded.values().stream()
                .map(Contents::shape)
                .filter(other -> other.rank() == rank)
                .reduce(Shape.single(NumberType.INT, rank), Shape::spanning);
        inputs.put(i, Contents.zeros(shape));
      } else if (slots.get(i).isSetFirst()) {
        inputs.put(i, Contents.zeros(known.shape()));
      }
    }
  }

  /** The numbers of the slots that are variables, and that satisfy a condition. */
  List<Integer> where(IntPredicate condition) {
    return IntStream.range(0, slots.size())
        .filter(i -> slots.get(i).isVariable())
        .filter(condition)
        .boxed()
        .toList();
  }

  Contents contents(int slot) {
    return inputs.getOrDefault(slot, Contents.zeros(Shape.single(NumberType.INT, 0)));
  }

  String name(int slot) {
    return slots.get(slot).name();
  }

  boolean isArray(int slot) {
    return slots.get(slot).rank() > 0;
  }

  String type(int slot) {
    return Literals.typeOf(contents(slot).shape().type());
  }

  /** An array starts at 0, or else at its least subscript, which is then taken off each use. */
  Shape box(int slot) {
    Shape shape = contents(slot).shape();
    return shape.spanning(Shape.single(shape.type(), shape.rank()));
  }

  boolean fitInMemory() {
    return where(any -> true).stream()
            .mapToDouble(i -> (double) box(i).count() * box(i).type().size())
            .sum()
        <= MOST_BYTES;
  }

  /** Declares a slot's variable under any name, with no value. */
  String declare(int slot, String name) {
    Shape box = box(slot);
    return type(slot)
        + " "
        + name
        + IntStream.range(0, box.rank())
            .mapToObj(i -> "[" + box.extent(i) + "]")
            .collect(joining());
  }

  String parameter(int slot) {
    return box(slot).rank() == 1 ? type(slot) + " *" + name(slot) : declare(slot, name(slot));
  }

  String element(int slot, List<Integer> subscripts) {
    Shape box = box(slot);
    return name(slot)
        + IntStream.range(0, box.rank())
            .mapToObj(i -> "[" + (subscripts.get(i) - box.lower().get(i)) + "]")
            .collect(joining());
  }

  String value(int slot) {
    return Literals.of(contents(slot).value());
  }

  /** The definition of a variable, with those of its values that a list can give. */
  String definition(int slot, boolean isLocal) {
    List<String> list = isArray(slot) ? listOf(slot) : List.of(value(slot));
    boolean isStatic = isLocal && box(slot).count() > MOST_ON_STACK;
    String head = (isStatic ? "static " : "") + declare(slot, name(slot));
    if ((!isLocal || isStatic) && (list.isEmpty() || list.equals(List.of("0")))) {
      return head + ";\n";
    }
    return head
        + " = "
        + (isArray(slot)
            ? "{" + (list.isEmpty() ? "0" : String.join(", ", list)) + "}"
            : list.get(0))
        + ";\n";
  }

  /** All an array's values up to the last that is not zero. Empty if assignments are shorter. */
  private List<String> listOf(int slot) {
    Contents contents = contents(slot);
    Shape box = box(slot);
    List<String> list = new ArrayList<>();
    if (contents.rest().filter(Value::isZero).isEmpty()) {
      return list;
    }
    SortedMap<List<Integer>, Value> listed = contents.listed();
    for (Map.Entry<List<Integer>, Value> element : listed.entrySet()) {
      long position = 0;
      for (int i = 0; i < box.rank(); i++) {
        position = position * box.extent(i) + element.getKey().get(i) - box.lower().get(i);
      }
      if (position > 3L * listed.size() + (listed.size() > 1 ? MOST_PADDING : 0)) {
        return List.of();
      }
      list.addAll(Collections.nCopies((int) position - list.size(), "0"));
      list.add(Literals.of(element.getValue()));
    }
    return list;
  }

  /** The statements that give the arrays the values that their definitions do not. */
  String fills() {
    StringBuilder out = new StringBuilder();
    for (int slot : where(i -> isArray(i) && listOf(i).isEmpty())) {
      Contents contents = contents(slot);
      if (contents.rest().filter(Value::isZero).isEmpty()) {
        String array =
            box(slot).rank() == 1 ? name(slot) : "((" + type(slot) + " *)" + name(slot) + ")";
        out.append("for (int k = 0; k < " + box(slot).count() + "; ++k) " + array + "[k] = ")
            .append(contents.rest().map(Literals::of).orElse("k") + ";\n");
      }
      contents
          .listed()
          .forEach(
              (at, value) -> out.append(element(slot, at) + " = " + Literals.of(value) + ";\n"));
    }
    return out.toString();
  }
}
