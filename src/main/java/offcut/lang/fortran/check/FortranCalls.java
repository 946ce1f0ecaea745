package offcut.lang.fortran.check;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import offcut.lang.lower.Brackets;
import offcut.lang.lower.Directive;
import offcut.lang.lower.Lowered;
import offcut.lang.lower.Protocol;
import offcut.lang.lower.Protocol.Event;
import offcut.lang.lower.RuntimeCall;

/**
 * Spells the calls of the checker's runtime in Fortran, with gfortran's {@code %val}, {@code loc}
 * and {@code sizeof}. They need no interface, so no unit has to use a module.
 */
record FortranCalls(Variables variables) {
  static String event(Event event) {
    return call(event.code(Set.of()), 0, List.of());
  }

  /** The statements that make an event, and open a block in which its answer can be asked for. */
  static List<String> asking(Event event) {
    return List.of(event(event), "block", "logical, external :: offcut_answer");
  }

  /**
   * A call is in a block of its own where a variable may have the name of an intrinsic that it
   * uses.
   */
  List<String> spell(RuntimeCall call) {
    List<String> statements = spellPlainly(call);
    String hidden =
        Stream.of("loc", "sizeof", "shape")
            .filter(variables::mayHide)
            .filter(
                name ->
                    statements.stream()
                        .noneMatch(it -> it.matches(".*\\b" + name + "\\b(?!\\().*")))
            .collect(joining(", "));
    return hidden.isEmpty()
        ? statements
        : Streams.concat(
                Stream.of("block", "intrinsic " + hidden),
                statements.stream(),
                Stream.of("end block"))
            .toList();
  }

  private List<String> spellPlainly(RuntimeCall call) {
    if (call instanceof RuntimeCall.OfValues plain) {
      return List.of(
          call(
              plain.event().code(Set.of()),
              plain.site(),
              Lists.transform(plain.values(), FortranCalls::value)));
    } else if (call instanceof RuntimeCall.Unless unless) {
      return List.of("if (.not. (" + unless.condition() + ")) " + event(unless.event()));
    } else if (call instanceof RuntimeCall.OfName name) {
      return List.of(spell(name));
    } else if (call instanceof RuntimeCall.OfLinear linear) {
      List<String> values =
          List.of(address(linear.name()), size(linear.name()), value(linear.step()));
      return List.of(call(Event.LINEAR.code(Set.of()), linear.site(), values));
    }
    return spell((RuntimeCall.OfItem) call);
  }

  private String spell(RuntimeCall.OfName call) {
    String name = call.name();
    long code = Event.VARIABLE.code(call.ofAggregate());
    String ofScalar = value("" + Protocol.bits(call.ofScalar()));
    Variables.Sort sort = variables.sortOf(name);
    if (sort == Variables.Sort.UNKNOWN) {
      // Its shape has as many elements as it has dimensions.
      List<String> values = List.of(name, size(name), size("shape(" + name + ")"), ofScalar);
      return call(code, call.site(), values).replace("offcut_event", "offcut_name");
    }
    return call(
        code,
        call.site(),
        List.of(
            address(name),
            size(name),
            value(sort == Variables.Sort.SCALAR ? "-1" : "-2"),
            ofScalar));
  }

  private List<String> spell(RuntimeCall.OfItem call) {
    String item = call.item();
    String name = Directive.variableOf(item);
    Variables.Sort sort = variables.sortOf(name);
    if (item.startsWith("/")) {
      throw new Lowered.Unsupported("a common block in a clause");
    } else if (sort == Variables.Sort.OTHER && item.equals(name)) {
      return List.of();
    }
    List<String> parts = Brackets.split(item, '%');
    List<String> values = Lists.newArrayList(address(item), size(item));
    if (parts.size() == 1 && sort == Variables.Sort.AGGREGATE) {
      values.addAll(List.of(address(name), size(name)));
    }
    List<String> statements =
        Lists.newArrayList(call(call.event().code(call.how()), call.site(), values));
    if (parts.size() > 1 && call.event() == Event.MAP) {
      String parent = String.join("%", parts.subList(0, parts.size() - 1));
      statements.add(
          call(Event.ATTACH.code(Set.of()), call.site(), List.of(address(parent), size(parent))));
    }
    return statements;
  }

  private static String value(String expression) {
    return "%val(0_8 + (" + expression + "))";
  }

  private static String address(String object) {
    return "%val(loc(" + object + "))";
  }

  private static String size(String object) {
    return "%val(sizeof(" + object + "))";
  }

  private static String call(long code, long site, List<String> arguments) {
    return Stream.concat(arguments.stream(), Stream.generate(() -> "%val(0_8)"))
        .limit(4)
        .collect(
            joining(", ", "call offcut_event(%val(" + code + "_8), %val(" + site + "_8), ", ")"));
  }
}
