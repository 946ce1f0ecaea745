package offcut.toolchain.clang;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.family.DriverJobs;
import offcut.toolchain.family.EmittedFunction;

/** Reads from the debug information in LLVM IR which functions are in it, and their types. */
final class DebugInfo {
  private static final Pattern NODE =
      Pattern.compile("^(!\\d+) = (distinct )?!(\\w*)[({](.*)[)}]$");
  private static final Pattern FIELD = Pattern.compile("(\\w+): (?:\"([^\"]*)\"|([^,]*))");

  /** A variable's constant value: an intrinsic up to LLVM 18, and then a debug record. */
  private static final Pattern CONSTANT =
      Pattern.compile("dbg[._]value\\((?:metadata )?i\\d+ (-?\\d+), (?:metadata )?(!\\d+)");

  private static final Set<String> ALIASES = Set.of("DW_TAG_typedef", "DW_TAG_member");
  private static final int MOST_STEPS = 50;
  private static final int MOST_VALUES = 3;

  /** A metadata node. Its {@code kind} is empty for a list. */
  private record Metadata(
      String kind, boolean isDistinct, String text, Map<String, String> fields) {
    String field(String name) {
      return fields.getOrDefault(name, "");
    }
  }

  private static final Metadata MISSING = new Metadata("", false, "", Map.of());

  private final Map<String, Metadata> nodes = new LinkedHashMap<>();
  private final SetMultimap<String, String> valuesOfVariable = LinkedHashMultimap.create();

  private DebugInfo(String ir) {
    for (String line : ir.lines().toList()) {
      Matcher node = NODE.matcher(line);
      if (node.matches() && !node.group(3).equals("DILocation")) {
        Map<String, String> fields = new HashMap<>();
        FIELD
            .matcher(node.group(4))
            .results()
            .forEach(it -> fields.put(it.group(1), it.group(it.group(2) == null ? 3 : 2)));
        nodes.put(
            node.group(1),
            new Metadata(node.group(3), node.group(2) != null, node.group(4), fields));
      } else if (line.contains("dbg")) {
        Text.find(CONSTANT, line)
            .ifPresent(found -> valuesOfVariable.put(found.group(2), found.group(1)));
      }
    }
  }

  /** Adds debug information. The driver's -g would give only lines for an optimised NVPTX job. */
  static EmittedFunction.Query query(Command command, DriverJobs driver) {
    Command emitting = LlvmIr.ofDevice(command, driver);
    String flag = "-debug-info-kind=limited";
    return new EmittedFunction.Query(
        emitting.isFrontEnd() ? emitting.plus(flag) : emitting.plus("-Xclang", flag),
        LlvmIr.FILE,
        ir -> new DebugInfo(ir).functions());
  }

  /**
   * Each definition, also one that is inlined, once for each value that its parameters have had.
   */
  private List<EmittedFunction> functions() {
    Map<String, String> everywhere = new HashMap<>();
    ListMultimap<String, String> variablesOf = ArrayListMultimap.create();
    nodes.forEach(
        (id, node) -> {
          if (node.kind.equals("DILocalVariable")) {
            variablesOf.put(functionAround(node), id);
          } else if (ALIASES.contains(node.field("tag"))) {
            spelling(node.field("baseType"), 0)
                .ifPresent(type -> everywhere.putIfAbsent(node.field("name"), type));
          }
        });
    List<EmittedFunction> functions = new ArrayList<>();
    nodes.forEach(
        (id, node) -> {
          if (node.kind.equals("DISubprogram")
              && node.isDistinct
              && !node.field("line").isEmpty()) {
            functions.addAll(instances(node, variablesOf.get(id), everywhere));
          }
        });
    return functions;
  }

  private List<EmittedFunction> instances(
      Metadata function, List<String> variables, Map<String, String> everywhere) {
    Map<String, String> types = new HashMap<>();
    ListMultimap<String, String> values = ArrayListMultimap.create();
    List<String> named = new ArrayList<>(variables);
    for (Metadata template : List.of(node(function.field("scope")), function)) {
      named.addAll(Splitter.on(", ").splitToList(node(template.field("templateParams")).text));
    }
    for (String id : named) {
      Metadata one = node(id);
      spelling(one.field("type"), 0).ifPresent(type -> types.put(one.field("name"), type));
      if (one.field("value").matches("i\\d+ -?\\d+")) {
        values.put(one.field("name"), one.field("value").replaceFirst(".* ", ""));
      } else if (!one.field("arg").isEmpty()) {
        values.putAll(one.field("name"), valuesOfVariable.get(id));
      }
    }

    int count = values.keySet().stream().mapToInt(name -> values.get(name).size()).max().orElse(1);
    List<EmittedFunction> instances = new ArrayList<>();
    for (int i = 0; i < Math.min(count, MOST_VALUES); i++) {
      Map<String, String> constants = new HashMap<>();
      for (String name : values.keySet()) {
        constants.put(name, values.get(name).get(i % values.get(name).size()));
      }
      instances.add(
          new EmittedFunction(
              Integer.parseInt(function.field("line")), types, everywhere, constants));
    }
    return instances;
  }

  private String functionAround(Metadata variable) {
    String scope = variable.field("scope");
    while (node(scope).kind.startsWith("DILexicalBlock")) {
      scope = node(scope).field("scope");
    }
    return scope;
  }

  /** Nothing for a class, or a pointer to one. A reference counts as what it refers to. */
  private Optional<String> spelling(String id, int steps) {
    Metadata type = node(id);
    String tag = type.field("tag");
    if (type.kind.equals("DIBasicType")) {
      return Optional.of(type.field("name"))
          .filter(name -> name.matches("[\\w ]+") && !name.equals("complex"));
    }
    if (steps > MOST_STEPS
        || !(type.kind.equals("DIDerivedType") || tag.equals("DW_TAG_enumeration_type"))) {
      return Optional.empty();
    }
    return spelling(type.field("baseType"), steps + 1)
        .map(base -> tag.equals("DW_TAG_pointer_type") ? base + "*" : base);
  }

  private Metadata node(String id) {
    return nodes.getOrDefault(id, MISSING);
  }
}
