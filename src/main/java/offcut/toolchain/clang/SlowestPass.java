package offcut.toolchain.clang;

import static java.util.Comparator.comparingDouble;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.blame.Trials;
import offcut.toolchain.command.Targets;

/** Reads the pass that takes the time from {@code -ftime-report}. */
final class SlowestPass {
  /** A row of -ftime-report ends with the wall time, its share, and the pass. */
  private static final Pattern TIMED =
      Pattern.compile("(?m)(\\d+\\.\\d+) \\( *[\\d.]+%\\) +(?:\\d+ +)?([A-Za-z][^%\\n]*)$");

  /** These rows are sums of others. */
  private static final Pattern SUM =
      Pattern.compile(
          "Total|.*(Adaptor|Wrapper|Repeated|PassManager|[Ff]ront.end|Code Generation Time|LLVM IR [gG]eneration|Machine code generation|^Optimizer).*");

  private SlowestPass() {}

  static Optional<Blame> in(Trials trials) throws InterruptedException {
    boolean onDevice = Targets.backEnd(trials.command()).isPresent();
    String listing = trials.listing(List.of("-ftime-report"));
    Function<Predicate<String>, Optional<MatchResult>> slowest =
        isWanted ->
            TIMED
                .matcher(listing)
                .results()
                .filter(row -> isWanted.test(row.group(2).strip()))
                .max(comparingDouble(row -> Double.parseDouble(row.group(1))));
    double all =
        slowest.apply(any -> true).map(row -> Double.parseDouble(row.group(1))).orElse(0.0);
    Optional<String> pass =
        slowest
            .apply(SUM.asMatchPredicate().negate())
            .filter(row -> Double.parseDouble(row.group(1)) > all / 4)
            .map(row -> row.group(2).strip());
    // The passes of the back end have names of several words.
    return pass.map(
        name ->
            Blame.of(
                onDevice,
                name.matches("[^<]* .*") ? Blame.Stage.BACK_END : Blame.Stage.OPTIMISER,
                name));
  }
}
