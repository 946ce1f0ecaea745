package offcut.lang.c.extract;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.lang.c.types.CType;

/**
 * What a small program declares in place of all that it has lost.
 *
 * <p>A class becomes a struct of the same size and alignment, with only the fields in use. So
 * {@code std::pair<int, double>}, of which {@code first} is read, becomes {@code struct Pair1 { int
 * first; long rest[1]; };}. A function becomes a call of which the optimiser knows nothing.
 */
final class StandIns {
  private static final Map<Long, String> INTEGERS =
      Map.of(1L, "char", 2L, "short", 4L, "int", 8L, "long");
  private static final Pattern LAST_NAME = Pattern.compile("([A-Za-z]\\w*)\\W*$");

  /** The stand-in for one class. */
  private static final class Struct {
    final String name;
    final Map<String, CType> fields = new LinkedHashMap<>();
    CType type;

    Struct(String name, CType type) {
      this.name = name;
      this.type = type;
    }
  }

  /** A function whose name matters. Its scope is empty, or like {@code a::b::}. */
  private record Named(String scope, String prototype, boolean hasCLinkage) {}

  private final boolean isCpp;
  private final Map<String, Struct> structs = new LinkedHashMap<>();
  private final Map<String, String> functions = new LinkedHashMap<>();
  private final Map<String, String> typedefs = new LinkedHashMap<>();
  private final Map<Integer, String> dispatchers = new TreeMap<>();

  private final Set<Named> namedFunctions = new LinkedHashSet<>();

  StandIns(boolean isCpp) {
    this.isCpp = isCpp;
  }

  /** The name of the stand-in for a type's core. A built-in type is its own. */
  String nameOf(CType type) {
    return switch (type.sort()) {
      case BUILT_IN -> !isCpp && type.core().equals("bool") ? "int" : type.core();
      case ENUM -> INTEGERS.getOrDefault(type.size(), "int");
      case CLASS -> (isCpp ? "" : "struct ") + structOf(type).name;
    };
  }

  private Struct structOf(CType type) {
    Struct struct = structs.get(type.core());
    if (struct == null) {
      String stem =
          Text.find(LAST_NAME, type.coreWithoutArguments()).map(it -> it.group(1)).orElse("Object");
      struct =
          new Struct(
              Ascii.toUpperCase(stem.charAt(0)) + stem.substring(1) + (structs.size() + 1), type);
      structs.put(type.core(), struct);
    }
    struct.type = type.size() > struct.type.size() ? type : struct.type;
    return struct;
  }

  void addField(CType owner, String name, CType type) {
    structOf(owner).fields.putIfAbsent(name, type.value());
    nameOf(type);
  }

  /** A name for an array's type, which cannot be spelled where a typedef's name stood. */
  String typedefFor(CType array) {
    return typedefs.computeIfAbsent(
        array.declare(nameOf(array), "%s"), any -> "Array" + (typedefs.size() + 1));
  }

  /** Declares a function that has no body, and returns its name. */
  String function(String result, String parameters) {
    return functions.computeIfAbsent(
        result + " %s(" + parameters + ");",
        any -> functions.isEmpty() ? "use" : "use" + (functions.size() + 1));
  }

  /** Defines what stands for a library's launch of a function object, and returns its name. */
  String dispatcher(Harness harness, int arity) {
    dispatchers.putIfAbsent(arity, harness.dispatcher("launch" + arity, arity));
    return "launch" + arity;
  }

  /** Declares a function whose name matters to the compiler or the linker. */
  void namedFunction(String scope, String prototype, boolean isOfC) {
    namedFunctions.add(new Named(scope, prototype, isOfC && isCpp));
  }

  /** All the declarations. Each function gets the prefix that makes it callable on the device. */
  String declarations(String onDevice) {
    StringBuilder out = new StringBuilder();
    Set<Struct> defined = new HashSet<>();
    List.copyOf(structs.values()).forEach(struct -> define(struct, defined, out));
    typedefs.forEach(
        (form, name) -> out.append("typedef ").append(form.replace("%s", name)).append(";\n"));
    // A directive goes before the linkage, and an attribute after it.
    String before = onDevice.startsWith("#") ? onDevice : "";
    for (Named function : namedFunctions) {
      List<String> namespaces = Splitter.on("::").omitEmptyStrings().splitToList(function.scope);
      namespaces.forEach(name -> out.append("namespace ").append(name).append(" {\n"));
      out.append(before)
          .append(function.hasCLinkage ? "extern \"C\" " : "")
          .append(onDevice.substring(before.length()));
      out.append(function.prototype).append('\n').append("}\n".repeat(namespaces.size()));
    }
    functions.forEach(
        (form, name) -> out.append(onDevice).append(form.replace("%s", name)).append('\n'));
    dispatchers.values().forEach(out::append);
    return out.toString();
  }

  private void define(Struct struct, Set<Struct> defined, StringBuilder out) {
    if (!defined.add(struct)) {
      return;
    }
    StringBuilder members = new StringBuilder();
    long used = 0;
    for (Map.Entry<String, CType> field : struct.fields.entrySet()) {
      CType type = field.getValue();
      boolean isClass = type.sort() == CType.Sort.CLASS;
      if (isClass) {
        define(structOf(type), defined, out);
      }
      members
          .append(
              type.declare(
                  isClass ? "struct " + structOf(type).name : nameOf(type), field.getKey()))
          .append("; ");
      used += bytesOf(type);
    }
    long unit = Math.min(8, struct.type.alignment());
    long rest = (struct.type.size() - used) / unit;
    if (rest > 0 && struct.type.size() > 1) {
      members.append(INTEGERS.get(unit)).append(" rest[").append(rest).append("]; ");
    } else if (members.isEmpty() && !isCpp) {
      members.append("char rest; ");
    }
    String aligned =
        struct.type.alignment() > unit ? "alignas(" + struct.type.alignment() + ") " : "";
    out.append("struct ")
        .append(aligned)
        .append(struct.name)
        .append(" { ")
        .append(members)
        .append("};\n");
  }

  private static long bytesOf(CType type) {
    long count = 1;
    for (long layer : type.layers()) {
      if (layer == CType.POINTER) {
        return count * Long.BYTES;
      }
      count *= Math.max(1, layer);
    }
    return count * type.size();
  }
}
