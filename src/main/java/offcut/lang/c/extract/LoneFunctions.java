package offcut.lang.c.extract;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import offcut.lang.api.Constraints;
import offcut.lang.c.analysis.OffloadModel;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;

/**
 * Suspects side by side in one program, each alone and in the same harness. One test then clears
 * them all, and halving finds the one that fails.
 */
record LoneFunctions(List<Suspect> suspects, Harness harness) implements Excerpt {
  static final String MAIN = "int main(void) {}\n";

  /** With more tokens, a test no longer costs mostly the compiler's start. */
  private static final int TOKENS_IN_A_GROUP = 3000;

  /** The suspects in groups, each group in each harness. One that starts a region needs none. */
  static List<Excerpt> of(List<Suspect> suspects, Set<OffloadModel> models) {
    List<List<Suspect>> groups = new ArrayList<>();
    int tokens = TOKENS_IN_A_GROUP;
    for (Suspect suspect : suspects) {
      if (tokens >= TOKENS_IN_A_GROUP) {
        groups.add(new ArrayList<>());
        tokens = 0;
      }
      groups.get(groups.size() - 1).add(suspect);
      tokens += suspect.function().node().size();
    }
    List<Excerpt> excerpts = new ArrayList<>();
    for (List<Suspect> group : groups) {
      for (Harness harness : Harness.forLone(models)) {
        List<Suspect> suited = group.stream().filter(it -> harness.suits(it.function())).toList();
        excerpts.add(new LoneFunctions(suited, harness));
      }
    }
    return excerpts;
  }

  @Override
  public Optional<Draft> write(Repairs repairs) {
    if (suspects.isEmpty()) {
      return Optional.empty();
    }
    Program program = suspects.get(0).facts().program();
    Constraints constraints = program.constraints();
    boolean hasLambda =
        suspects.stream()
            .anyMatch(it -> it.function().body().orElseThrow().find(Kind.LAMBDA).isPresent());
    StandIns standIns = new StandIns(constraints.cpp());
    Draft.Marks marks = new Draft.Marks();
    Multiset<String> stems = HashMultiset.create();
    StringBuilder functions = new StringBuilder();
    for (Suspect suspect : suspects) {
      if (!repairs.broken().contains(suspect.function().node())) {
        String stem = LoneFunction.stemOf(suspect);
        int earlier = stems.add(stem, 1);
        LoneFunction.Written written =
            new LoneFunction(suspect, standIns)
                .write(earlier == 0 ? stem : stem + "_" + earlier, repairs, marks);
        functions.append(marks.around(suspect.function().node(), harness.around(written)));
      }
    }
    String text =
        standIns.declarations(harness.beforePrototype(OffloadModel.of(program), hasLambda))
            + functions
            + (constraints.links() ? MAIN : "");
    return functions.isEmpty() ? Optional.empty() : Optional.of(marks.draftOf(text));
  }

  @Override
  public boolean isForDevice() {
    return harness != Harness.HOST;
  }

  @Override
  public List<Excerpt> halves() {
    int middle = suspects.size() / 2;
    return middle == 0
        ? List.of()
        : List.of(
            new LoneFunctions(suspects.subList(0, middle), harness),
            new LoneFunctions(suspects.subList(middle, suspects.size()), harness));
  }

  @Override
  public Optional<FunctionDecl> culprit() {
    return suspects.size() == 1 ? Optional.of(suspects.get(0).function()) : Optional.empty();
  }
}
