package offcut.lang.c.replay;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.Edit;
import offcut.core.Proposal;
import offcut.core.Source;
import offcut.core.Text;
import offcut.lang.api.ProgramRuns;
import offcut.lang.c.analysis.GainEstimator;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.replay.Recording;
import offcut.search.Plan;
import offcut.search.Search;

/** Replaces an expression by the one value that it had in the reference run. */
public final class RecordedValues {
  public static final String PASS = "recorded-value";
  private static final double PRIOR = 0.7;

  private RecordedValues() {}

  /** The edit that records the values. The candidates are made from what that writes. */
  public static Stream<Edit> instrumentation(Program program) {
    List<Node> values = values(program);
    return Stream.of(
        Edit.all(
            IntStream.range(0, values.size())
                .mapToObj(
                    i ->
                        Edit.replace(
                            values.get(i),
                            "OFFCUT_VALUE(" + i + ", " + values.get(i).spelling() + ")"))));
  }

  /** Without its directives the program runs on the host. */
  private static Source instrumented(Program program) {
    Edit prelude = Edit.insert(0, Text.resource(RecordedValues.class, "values.h"));
    return program
        .source()
        .apply(
            prelude
                .and(Regions.withoutDirectives(program.tree().root()))
                .and(Edit.all(instrumentation(program))));
  }

  public static void substitute(Program program, Search search, ProgramRuns runs)
      throws InterruptedException {
    List<Node> values = values(program);
    if (values.isEmpty() || Bundle.SEPARATOR.matcher(program.source().text()).find()) {
      return;
    }
    String record = runs.record(instrumented(program), Recording.INPUTS).orElse("");
    ListMultimap<String, String> bySlot =
        Multimaps.index(record.lines().iterator(), line -> line.replaceFirst("\\|.*", ""));
    GainEstimator gain = new GainEstimator(program);
    List<Proposal> proposals = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      List<String> lines = bySlot.get(Integer.toString(i));
      if (lines.size() == 1 && !lines.get(0).endsWith("?")) {
        String literal = lines.get(0).replaceFirst(".*\\|", "").replaceFirst(".*(inf|nan).*", "0");
        Edit edit =
            Edit.replace(values.get(i), literal.startsWith("-") ? "(" + literal + ")" : literal);
        proposals.add(new Proposal(PASS, edit, gain.of(edit), PRIOR));
      }
    }
    // The edits are of this source, and the search keeps them until it has tried them all.
    search.minimise(
        source ->
            source.equals(program.source())
                ? new Plan(proposals, candidate -> true)
                : Plan.NOTHING);
  }

  /**
   * The calls on the host that are known to give a number: of such a function, or for a container's
   * size.
   */
  private static List<Node> values(Program program) {
    List<Node> calls = new ArrayList<>();
    for (Node call : program.ownCode().nodes(Kind.CALL).toList()) {
      boolean isUsed =
          !call.parent().is(Kind.EXPRESSION_STATEMENT)
              && call.enclosing(Kind.DIRECTIVE, Kind.DIMENSION, Kind.TEMPLATE_ARGUMENTS).isEmpty();
      if (isUsed
          && givesNumber(call, program)
          && runsOnHost(call)
          && calls.stream().noneMatch(outer -> outer.contains(call))) {
        calls.add(call);
      }
    }
    return calls;
  }

  private static boolean givesNumber(Node call, Program program) {
    if (call.first().is(Kind.MEMBER) && call.first().last().startsWith("size")) {
      return true;
    }
    return CodeEdits.refersTo(
        call.first(),
        program,
        callee ->
            callee.role() == Role.FUNCTION
                && !callee.first().node().has(Kind.POINTER)
                && callee
                    .first()
                    .declaration()
                    .type()
                    .filter(
                        type -> type.is(Kind.BUILTIN_TYPE) && !type.spelling().matches("void|auto"))
                    .isPresent());
  }

  static boolean runsOnHost(Node node) {
    return (node.is(Kind.BLOCK) || node.enclosing(Kind.BLOCK).isPresent())
        && FunctionDecl.around(node)
            .map(FunctionDecl::declaration)
            .filter(
                function ->
                    function.attributes("global", "device").isEmpty()
                        && !function.isAnyOf("constexpr", "consteval"))
            .isPresent();
  }
}
