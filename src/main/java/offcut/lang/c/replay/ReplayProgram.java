package offcut.lang.c.replay;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.lang.api.ProgramRuns;
import offcut.lang.c.analysis.DirectiveRegion;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * Writes a program that sets up a region's inputs as plain variables, runs it and prints its
 * outputs.
 */
record ReplayProgram(Program program, Node region, List<RecordedInput> inputs) {
  /** Where the inputs are declared, which decides what the optimiser knows of them. */
  enum Placement {
    LOCALS,
    GLOBALS,
    PARAMETERS
  }

  /** What the arrays hold, the shortest first. */
  enum Data {
    ZEROS,
    ONE_VALUE,
    CONSTANT,
    INDICES,
    RECORDED
  }

  /** One way to write the program. */
  record Form(Placement placement, Data data) {}

  /** With more elements, the recorded values are not written out. */
  private static final int MOST_ELEMENTS = 1024;

  private static final Pattern PRIVATE = Pattern.compile("(first)?private");

  /** The data that is nearest to the original's. */
  Data truestData() {
    return inputs.stream().allMatch(input -> input.count() <= MOST_ELEMENTS)
        ? Data.RECORDED
        : Data.INDICES;
  }

  /** Prints each output's values, one to a line. */
  String printingAll() {
    StringBuilder out = new StringBuilder();
    for (RecordedInput output : outputs()) {
      String counter = counter();
      out.append(output.isArray() ? loop(Math.min(output.count(), Recorder.MOST_VALUES)) : "")
          .append(print(output, output.element(counter)));
    }
    return out.toString();
  }

  /**
   * Prints only the value on this line of {@link #printingAll}, or complains of it as the original
   * does.
   */
  Optional<String> checking(ProgramRuns.WrongLine wrong, ProgramRuns runs) {
    long position = wrong.index();
    for (RecordedInput output : outputs()) {
      if (position < Math.min(output.count(), Recorder.MOST_VALUES)) {
        String element = output.element(Long.toString(position));
        return runs.complaint().isEmpty()
            ? Optional.of(print(output, element))
            : Literals.differs(
                    element,
                    wrong.expected(),
                    output.type().matches(".*(float|double)"),
                    runs.tolerance())
                .map(
                    differs ->
                        "if ("
                            + differs
                            + ") { puts("
                            + Literals.quote(runs.complaint().get())
                            + "); return 1; }\n");
      }
      position -= Math.min(output.count(), Recorder.MOST_VALUES);
    }
    return Optional.empty();
  }

  private static String print(RecordedInput output, String element) {
    return "printf(\"" + output.shortConversion() + "\\n\", " + element + ");\n";
  }

  /**
   * A scalar that no clause shares is a copy in a region, which a build without directives does not
   * make.
   */
  private List<RecordedInput> outputs() {
    boolean sharesAll =
        !region.is(Kind.DIRECTED)
            || new DirectiveRegion(region.first()).name().hasAny("kernels")
            || !new DirectiveRegion(region.first()).offloads();
    return inputs.stream()
        .filter(
            input ->
                input.isWritten()
                    && (input.isArray()
                        || sharesAll
                        || region.first().children(Kind.CLAUSE).stream()
                            .filter(clause -> !PRIVATE.matcher(clause.word(0)).matches())
                            .flatMap(clause -> clause.subtree(Kind.CLAUSE_ITEM))
                            .anyMatch(item -> item.spelling().equals(input.input().prefix()))))
        .sorted(Comparator.comparing(RecordedInput::isArray))
        .toList();
  }

  /** The whole source, with {@code after} as the statements that follow the region. */
  Source write(Form form, String after) {
    String declarations = inputs.stream().map(input -> declaration(input, form)).collect(joining());
    String fills = inputs.stream().map(input -> fill(input, form.data)).collect(joining());
    String statement =
        "\n"
            + new PlainRegion(program, region, inputs, form.placement == Placement.PARAMETERS)
                .text()
            + "\n";
    String function = "__attribute__((noinline)) int " + CodeEdits.freshName("replay", program);
    String call = "return " + CodeEdits.freshName("replay", program);
    String body = statement + after + "return 0;\n}\n";
    String code =
        switch (form.placement) {
          case LOCALS -> "int main(void) {\n" + declarations + fills + statement + after + "}\n";
          case GLOBALS ->
              declarations
                  + function
                  + "(void) {"
                  + body
                  + "int main(void) {\n"
                  + fills
                  + call
                  + "();\n}\n";
          case PARAMETERS ->
              function
                  + inputs.stream().map(ReplayProgram::parameter).collect(joining(", ", "(", ") {"))
                  + body
                  + "int main(void) {\n"
                  + declarations
                  + fills
                  + call
                  + inputs.stream().map(RecordedInput::name).collect(joining(", ", "(", ");\n}\n"));
        };
    Set<String> own = inputs.stream().map(RecordedInput::name).collect(toImmutableSet());
    return Source.of(
        "#include <stdio.h>\n"
            + NeededDeclarations.of(
                statement,
                own,
                new Program(
                    Source.of(
                        program
                            .source()
                            .text(Bundle.fileAround(program.source().text(), region.start()))),
                    program.constraints()))
            + "\n"
            + code);
  }

  private static String parameter(RecordedInput input) {
    return input.type()
        + (input.extents().size() == 1 ? " *" + input.name() : " " + input.name() + input.bounds());
  }

  private static String declaration(RecordedInput input, Form form) {
    List<String> values = input.values();
    String head = input.type() + " " + input.name() + input.bounds() + " = ";
    if (!input.isArray()) {
      return head + values.get(0) + ";\n";
    }
    String list =
        switch (form.data) {
          case ZEROS, CONSTANT, INDICES -> "0";
          case ONE_VALUE -> largest(input);
          case RECORDED -> String.join(", ", values).replaceFirst("(, 0)+$", "");
        };
    boolean isTooLargeForTheStack =
        input.count() > Recorder.MOST_VALUES && form.placement != Placement.GLOBALS;
    return (isTooLargeForTheStack ? "static " : "") + head + "{" + list + "};\n";
  }

  private String fill(RecordedInput input, Data data) {
    if (!input.isArray()
        || (data != Data.CONSTANT && data != Data.INDICES)
        || largest(input).equals("0")) {
      return "";
    }
    return loop(input.count())
        + input.element(counter())
        + " = "
        + (data == Data.CONSTANT ? largest(input) : counter())
        + ";\n";
  }

  private static String largest(RecordedInput input) {
    return input.values().stream()
        .max(comparingDouble(value -> Math.abs(Double.parseDouble(value))))
        .orElseThrow();
  }

  private String counter() {
    return inputs.stream().anyMatch(input -> input.name().equals("k"))
        ? CodeEdits.freshName("k", program)
        : "k";
  }

  private String loop(long count) {
    return "for (int K = 0; K < N; ++K) "
        .replace("N", Long.toString(count))
        .replace("K", counter());
  }
}
