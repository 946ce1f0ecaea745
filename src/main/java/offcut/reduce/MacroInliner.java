package offcut.reduce;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Text;
import offcut.core.Verdict;
import offcut.experiment.VariantRunner;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.search.BestResult;
import offcut.search.Search;
import offcut.search.Tester;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;

/** Moves the macros that the command still needs into the source, where they can be reduced. */
public record MacroInliner(Tester tester, BestResult best, VariantRunner variants) {
  private static final Pattern MACRO = Pattern.compile("(\\w+(?:\\([\\w, .]*\\))?)(?:=(.*))?");

  /** The test without {@code -D} flags, if the best source now defines them. */
  public Optional<InterestingnessTest> run(KnownFailure known) throws InterruptedException {
    InterestingnessTest test = known.shortest();
    StringBuilder lines = new StringBuilder();
    for (Flag flag : test.command().map(Command::flags).orElse(List.of())) {
      Matcher macro = MACRO.matcher(flag.is(Role.MACRO) ? flag.value() : "");
      if (macro.matches()) {
        String value = requireNonNullElse(macro.group(2), "1");
        lines.append("#define " + macro.group(1) + " " + value + "\n");
      }
    }
    String text = best.source().text();
    // With several files, each would need the lines.
    if (lines.isEmpty() || !test.files().split(text).get(0).equals(text)) {
      return Optional.empty();
    }
    InterestingnessTest bare =
        CommandReducer.without(
            test, flag -> flag.is(Role.MACRO) && MACRO.matcher(flag.value()).matches());
    Oracle oracle =
        new TestOracle(bare, variants.runner())
            .and(variants.passing(known.kept(), bare))
            .and(new TestOracle(known.isolated(), variants.runner()));
    Source defining = best.source().apply(Edit.insert(0, Text.encode(lines.toString())));
    Verdict verdict = new Search(tester, oracle, best).tryCandidate(CommandReducer.STAGE, defining);
    return verdict.reproduces() ? Optional.of(bare) : Optional.empty();
  }
}
