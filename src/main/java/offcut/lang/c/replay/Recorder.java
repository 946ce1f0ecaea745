package offcut.lang.c.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Bundle;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Span;
import offcut.core.Text;
import offcut.lang.api.ProgramRuns;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** Instruments a region, to write its inputs before and after the first time that it runs. */
record Recorder(Program program, Node region, List<RegionInput> inputs) {
  static final String FILE = "offcut-record";

  /** Of a longer array, only so many values are written. */
  static final int MOST_VALUES = 4096;

  /** record.h has room for this many dimensions. */
  private static final int MOST_SLOTS = 256;

  /** Without its directives the program runs on the host, where all its data then is. */
  static Source withPrelude(Program program, Edit instrumentation) {
    int first = instrumentation.splices().get(0).start();
    Edit prelude =
        Edit.insert(
            Bundle.fileAround(program.source().text(), first).start(),
            Text.resource(Recorder.class, "record.h"));
    return program
        .source()
        .apply(prelude.and(Regions.withoutDirectives(program.tree().root())).and(instrumentation));
  }

  Optional<List<RecordedInput>> record(ProgramRuns runs) throws InterruptedException {
    if (inputs.stream().mapToInt(RegionInput::rank).sum() > MOST_SLOTS) {
      return Optional.empty();
    }
    return runs.record(withPrelude(program, instrumentation()), FILE)
        .flatMap(text -> RecordedInput.read(text, inputs));
  }

  Edit instrumentation() {
    StringBuilder seeds = new StringBuilder();
    StringBuilder dump = new StringBuilder();
    List<Edit> edits = new ArrayList<>();
    int slot = 0;
    for (RegionInput input : inputs) {
      for (RegionInput.Use use : input.uses()) {
        for (int i = 0; i < use.subscripts().size(); i++) {
          Span index = use.subscripts().get(i).inside();
          if (use.root().enclosing(Kind.DIRECTIVE).isEmpty()) {
            edits.add(
                Edit.insert(index.start(), "offcut_index(" + (slot + i) + ", ")
                    .and(Edit.insert(index.end(), ")")));
          }
        }
      }
      if (input.uses().stream().anyMatch(use -> use.subscripts().size() < input.rank())) {
        seeds.append("offcut_index(" + slot + ", " + lengthOf(input) + " - 1);\n");
      }
      dump.append(dumpOf(input, slot));
      slot += input.rank();
    }
    // The instrumentation goes after the directive, which is deleted.
    Node statement = region.is(Kind.DIRECTED) ? region.last() : region;
    edits.add(
        Edit.insert(statement.start(), "{\n" + seeds + "if (offcut_enter()) {\n" + dump + "}\n"));
    edits.add(
        Edit.insert(statement.end(), "\nif (offcut_file) {\n" + dump + "}\noffcut_leave(); }"));
    return Edit.all(edits.stream());
  }

  /**
   * Of an array that is used as a whole: the end of its section in a clause, or its declared
   * length.
   */
  private String lengthOf(RegionInput input) {
    Pattern section = Pattern.compile(Pattern.quote(input.prefix()) + " \\[ ([^:]*):([^]]+)].*");
    Optional<String> mapped =
        region
            .subtree(Kind.CLAUSE_ITEM)
            .map(item -> section.matcher(item.spelling()))
            .filter(Matcher::matches)
            .map(found -> "(" + found.group(1) + " + 0) + (" + found.group(2) + ")")
            .findFirst();
    boolean isArray =
        CodeEdits.refersTo(
            input.uses().get(0).prefix(),
            program,
            entity -> entity.role() != Role.PARAMETER && entity.first().node().has(Kind.DIMENSION));
    return mapped.orElse(
        isArray ? "sizeof(" + input.prefix() + ") / sizeof *(" + input.prefix() + ")" : "1");
  }

  /**
   * A line with its extents, and one for each value. An array that is not used counts as one
   * element.
   */
  private static String dumpOf(RegionInput input, int slot) {
    StringBuilder out = new StringBuilder("fputs(\"input\", offcut_file);\n");
    StringBuilder loops = new StringBuilder();
    StringBuilder element = new StringBuilder(input.prefix());
    for (int i = 0; i < input.rank(); i++) {
      String extent = "offcut_extents[" + (slot + i) + "]";
      out.append("fprintf(offcut_file, \" %ld\", " + extent + ");\n");
      loops.append(
          "for (long offcut_I = 0; offcut_I < EXTENT; offcut_I++) "
              .replace("_I", "_" + i)
              .replace("EXTENT", extent));
      element.append("[offcut_" + i + "]");
    }
    String value = element + input.suffix();
    // The sum has the element's type, and is no reference.
    String zero = "(__typeof__(" + value.replaceAll("\\[offcut_\\d+]", "[0]") + " + 0))0";
    out.append("fputs(\"\\n\", offcut_file); offcut_count = 0;\n").append(loops);
    out.append("if (offcut_count++ < " + MOST_VALUES + ") OFFCUT_PRINT(" + value + ");\n");
    return out + (input.rank() == 0 ? "" : "if (!offcut_count) OFFCUT_PRINT(" + zero + ");\n");
  }
}
