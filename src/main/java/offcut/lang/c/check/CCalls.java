package offcut.lang.c.check;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import offcut.lang.lower.Brackets;
import offcut.lang.lower.Protocol;
import offcut.lang.lower.Protocol.Event;
import offcut.lang.lower.RuntimeCall;

/** Spells the calls of the checker's runtime in C and C++, with the macros of directives.h. */
final class CCalls {
  private CCalls() {}

  /** An event with no values, as an expression. */
  static String event(Event event) {
    return call(event.code(Set.of()), 0, List.of());
  }

  /** A call as statements on one line. */
  static String spell(RuntimeCall call) {
    if (call instanceof RuntimeCall.OfValues plain) {
      return call(plain.event().code(Set.of()), plain.site(), plain.values()) + ";";
    } else if (call instanceof RuntimeCall.Unless unless) {
      return "if (!(" + unless.condition() + ")) " + event(unless.event()) + ";";
    } else if (call instanceof RuntimeCall.OfName name) {
      String pointee = "OFFCUT_POINTEE(" + name.name() + ")";
      List<String> values =
          List.of(
              address(name.name()),
              size(name.name()),
              pointee,
              "" + Protocol.bits(name.ofScalar()));
      return call(Event.VARIABLE.code(name.ofAggregate()), name.site(), values) + ";";
    } else if (call instanceof RuntimeCall.OfLinear linear) {
      String name = linear.name();
      String step = "(long)(" + name + " + (" + linear.step() + ")) - (long)" + name;
      return call(
              Event.LINEAR.code(Set.of()), linear.site(), List.of(address(name), size(name), step))
          + ";";
    }
    return spell((RuntimeCall.OfItem) call);
  }

  /** A section {@code a[i:n][j:m]} runs from {@code a[i][j]} to the end of its last element. */
  private static String spell(RuntimeCall.OfItem call) {
    String item = call.item();
    long code = call.event().code(call.how());
    int start = firstSection(item);
    if (start < 0) {
      return call(code, call.site(), List.of(address(item), size(item))) + ";";
    }
    String base = item.substring(0, start).strip();
    StringBuilder checks = new StringBuilder();
    String first = base;
    List<String> extents = new ArrayList<>();
    for (int at = start; item.startsWith("[", at); ) {
      int end = Brackets.endOf(item, at);
      List<String> bounds = Brackets.split(item.substring(at + 1, end - 1), ':');
      String element = first + "[0]";
      String lower = bounds.get(0).isEmpty() ? "0" : bounds.get(0);
      String rest = size(first) + " / " + size(element) + " - (" + lower + ")";
      String length = bounds.size() == 1 ? "1" : bounds.get(1).isEmpty() ? rest : bounds.get(1);
      if (at > start) {
        checks.append("if (!OFFCUT_IS_ARRAY(" + first + ")) " + event(Event.UNSUPPORTED) + ";");
      }
      extents.add("((long)(" + length + ") - 1) * (long)" + size(element));
      first += "[" + lower + "]";
      at = CharMatcher.whitespace().negate().indexIn(item + ".", end);
    }
    String bytes = String.join(" + ", extents) + " + (long)" + size(first);
    if (base.equals("this")) {
      return call(code, call.site(), List.of(address(first), bytes)) + ";";
    }
    String whole = "OFFCUT_IS_ARRAY(" + base + ") ? " + size(base) + " : 0";
    String attach =
        call.event() == Event.MAP
            ? "if (!OFFCUT_IS_ARRAY("
                + base
                + ")) "
                + call(Event.ATTACH.code(Set.of()), call.site(), List.of(address(base), size(base)))
                + ";"
            : "";
    return checks
        + call(code, call.site(), List.of(address(first), bytes, address(base), whole))
        + ";"
        + attach;
  }

  /** Where the first brackets with a colon open, or -1. */
  private static int firstSection(String item) {
    for (int at = item.indexOf('['); at >= 0; at = item.indexOf('[', Brackets.endOf(item, at))) {
      if (Brackets.split(item.substring(at + 1, Brackets.endOf(item, at) - 1), ':').size() > 1) {
        return at;
      }
    }
    return -1;
  }

  private static String address(String object) {
    return "OFFCUT_ADDRESS(" + object + ")";
  }

  private static String size(String object) {
    return "sizeof(" + object + ")";
  }

  private static String call(long code, long site, List<String> values) {
    return Stream.concat(
            values.stream().map(value -> "(long)((" + value + "))"), Stream.generate(() -> "0"))
        .limit(4)
        .collect(joining(", ", "offcut_event(" + code + ", " + site + ", ", ")"));
  }
}
