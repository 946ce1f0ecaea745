package offcut.lang.c.replay;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.lang.c.syntax.Kind;
import offcut.lang.replay.Piece;
import offcut.lang.replay.Shape;

/** Writes the programs that run a piece alone: on a recording, or once on values in their text. */
record ReplayProgram(CPiece piece, Variables variables) {
  private static final String FUNCTION = "__attribute__((noinline)) void replay";

  /**
   * The inputs are local variables, then global ones, and then parameters. A kernel has one form.
   */
  List<String> programs(Optional<Piece.Shown> shown) {
    String print = shown.map(this::print).orElse("");
    List<Integer> all = variables.where(any -> true);
    if (piece.harness().isKernel()) {
      return List.of(
          withNeeded(kernel(true) + main(variables.fills() + launch(variables::value) + print)));
    }
    String locals = join(all, i -> variables.definition(i, true), "") + variables.fills();
    String code = code(false) + print;
    return Stream.of(
            main(locals + code),
            join(all, i -> variables.definition(i, false), "")
                + function(List.of(), code)
                + main(variables.fills() + "replay();\n"),
            function(all, code(true) + print)
                + main(locals + "replay(" + join(all, variables::name, ", ") + ");\n"))
        .map(this::withNeeded)
        .toList();
  }

  /**
   * In the first driver the optimiser knows nothing of the inputs. In the second it knows the
   * arrays and all scalars, so that one runs only the first execution.
   */
  List<String> drivers(Map<Integer, Shape> layout) {
    IntFunction<String> hidden = slot -> "offcut_" + slot;
    List<Integer> all = variables.where(any -> true);
    if (piece.harness().isKernel()) {
      IntFunction<String> names =
          slot -> isManaged(slot) ? variables.name(slot) : hidden.apply(slot);
      return List.of(driver(layout, names, kernel(false), launch(hidden), false));
    }
    List<Integer> scalars = variables.where(i -> !variables.isArray(i));
    String copyOut = join(scalars, i -> hidden.apply(i) + " = " + variables.name(i) + ";\n", "");
    String known = join(scalars, i -> variables.definition(i, true), "") + code(false) + copyOut;
    return List.of(
        driver(
            layout,
            hidden,
            function(all, code(true) + copyOut),
            "replay(" + join(all, hidden, ", ") + ");\n",
            false),
        driver(
            layout,
            i -> all.contains(i) && variables.isArray(i) ? variables.name(i) : hidden.apply(i),
            function(List.of(), known),
            "replay();\n",
            true));
  }

  private String driver(
      Map<Integer, Shape> layout,
      IntFunction<String> names,
      String code,
      String call,
      boolean isOnce) {
    int slots = piece.slots().all.size();
    StringBuilder globals = new StringBuilder();
    StringBuilder table = new StringBuilder();
    StringBuilder clearing = new StringBuilder();
    for (int i = 0; i <= slots + Recorder.GEOMETRY.size(); i++) {
      Shape box = variables.box(i);
      boolean hasMemory = i >= slots || piece.slots().all.get(i).isVariable();
      if (hasMemory && !isManaged(i)) {
        globals.append(variables.declare(i, names.apply(i)) + ";\n");
      }
      if (i < slots && piece.slots().all.get(i).sort() == Slot.Sort.RESULT) {
        // The recording has the right result, which a build that skips its statement must not get.
        clearing.append("memset(&" + names.apply(i) + ", 0, sizeof " + names.apply(i) + ");\n");
      }
      List<Integer> dimensions = IntStream.range(0, box.rank()).boxed().toList();
      table.append(
          "{%s, %d, {%s0}, {%s0}},\n"
              .formatted(
                  hasMemory ? "&" + names.apply(i) : "0",
                  layout.getOrDefault(i, box).type().code(),
                  join(dimensions, d -> box.lower().get(d) + ", ", ""),
                  join(dimensions, d -> box.extent(d) + ", ", "")));
    }
    return Text.resource(ReplayProgram.class, "driver.h")
        + withNeeded(
            globals
                + code
                + "static void offcut_execute(void) {\n"
                + clearing
                + call
                + "}\n"
                + main(
                    "struct offcut_slot offcut_slots[] = {\n"
                        + table
                        + "};\n"
                        + "return offcut_drive(offcut_slots, offcut_execute, "
                        + (isOnce ? 1 : 0)
                        + ");\n"));
  }

  private String code(boolean hasPointers) {
    return "\n" + new PlainCode(piece, variables, hasPointers).text() + "\n";
  }

  private String function(List<Integer> parameters, String body) {
    String list = parameters.isEmpty() ? "void" : join(parameters, variables::parameter, ", ");
    return FUNCTION + "(" + list + ") {" + body + "}\n";
  }

  private static String main(String body) {
    return "int main(void) {\n" + body + "}\n";
  }

  /** What the host must see after a kernel is in managed memory. The rest are its parameters. */
  private boolean isManaged(int slot) {
    return piece.harness().isKernel()
        && variables.where(i -> variables.isArray(i) || piece.outputs().contains(i)).contains(slot);
  }

  private String kernel(boolean hasValues) {
    return join(
            variables.where(this::isManaged),
            i ->
                "__managed__ "
                    + (hasValues
                        ? variables.definition(i, false)
                        : variables.declare(i, variables.name(i)) + ";\n"),
            "")
        + "__global__ void replay("
        + join(variables.where(i -> !isManaged(i)), variables::parameter, ", ")
        + ")"
        + (piece.code().is(Kind.BLOCK) ? code(false) : " {" + code(false) + "}\n");
  }

  /** A launch, and the wait for its end. The function spells each scalar that it is given. */
  private String launch(IntFunction<String> values) {
    String configuration = "1, 1";
    if (piece.sort() == Piece.Sort.LAUNCH) {
      int grid = piece.slots().all.size();
      String shared = values.apply(grid + Recorder.GEOMETRY.size());
      configuration =
          dimensions(values, grid)
              + ", "
              + dimensions(values, grid + 3)
              + (shared.equals("0") ? "" : ", " + shared);
    }
    return "replay<<<"
        + configuration
        + ">>>("
        + join(variables.where(i -> !isManaged(i)), values, ", ")
        + ");\n"
        + (piece.harness() == CPiece.Harness.HIP ? "hip" : "cuda")
        + "DeviceSynchronize();\n";
  }

  private static String dimensions(IntFunction<String> values, int first) {
    String all = join(List.of(first, first + 1, first + 2), values, ", ");
    return all.endsWith(", 1, 1") ? values.apply(first) : "dim3(" + all + ")";
  }

  private String print(Piece.Shown shown) {
    String conversion = Literals.conversionOf(variables.box(shown.slot()).type(), shown.isExact());
    return "printf(\""
        + conversion
        + "\\n\", "
        + variables.element(shown.slot(), shown.subscripts())
        + ");\n";
  }

  private String withNeeded(String code) {
    Set<String> own =
        variables.where(any -> true).stream().map(variables::name).collect(toImmutableSet());
    return "#include <stdio.h>\n"
        + (piece.harness() == CPiece.Harness.HIP ? "#include <hip/hip_runtime.h>\n" : "")
        + new NeededDeclarations(piece.program(), piece.code()).of(code, own)
        + code;
  }

  private static String join(List<Integer> slots, IntFunction<String> text, String separator) {
    return slots.stream().map(text::apply).collect(joining(separator));
  }
}
