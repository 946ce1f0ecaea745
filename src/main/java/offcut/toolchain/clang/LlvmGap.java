package offcut.toolchain.clang;

import static java.util.Comparator.comparingDouble;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.blame.Trials;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Targets;

/** Finds where in LLVM a build comes to be worse than its reference. */
final class LlvmGap {
  /** A row of -ftime-report ends with the wall time, its share, and the pass. */
  private static final Pattern TIMED =
      Pattern.compile("(?m)(\\d+\\.\\d+) \\( *[\\d.]+%\\) +(?:\\d+ +)?([A-Za-z][^%\\n]*)$");

  /** These rows are sums of others. */
  private static final Pattern SUM =
      Pattern.compile(
          "Total|.*(Adaptor|Wrapper|Repeated|PassManager|[Ff]ront.end|Code Generation Time|LLVM IR [gG]eneration|Machine code generation|^Optimizer).*");

  private static final List<String> NO_OPTIMISER = List.of("-Xclang", "-disable-llvm-optzns");

  private LlvmGap() {}

  static Optional<Blame> slowestPass(Trials trials) throws InterruptedException {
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

  /**
   * Gives the reference's optimised IR to the other build's back end, and then its unoptimised IR
   * to that build's optimiser. The first stage to bring the gap back has caused it.
   */
  static Optional<Blame> stageOf(Trials trials, Command reference) throws InterruptedException {
    for (Blame.Stage stage : List.of(Blame.Stage.BACK_END, Blame.Stage.OPTIMISER)) {
      boolean optimises = stage == Blame.Stage.OPTIMISER;
      Optional<String> good = irOf(optimises ? reference.plus(NO_OPTIMISER) : reference, trials);
      Optional<Boolean> isWorse =
          good.isEmpty()
              ? Optional.empty()
              : trials.isWorseFrom(good.get(), fromIr(trials.command(), optimises));
      if (isWorse.orElse(true)) {
        return isWorse.map(any -> Blame.of(true, stage, ""));
      }
    }
    return Optional.of(Blame.of(true, Blame.Stage.FRONT_END, ""));
  }

  private static Optional<String> irOf(Command command, Trials trials) throws InterruptedException {
    return trials
        .run(List.of(LlvmIr.emitting(command).arguments()), Optional.of(LlvmIr.FILE))
        .file();
  }

  /** The line that compiles {@link Trials#IR} as the command would. */
  private static List<String> fromIr(Command command, boolean optimises) {
    boolean isAmd = Targets.backEnd(command).equals(Optional.of("AMDGPU"));
    List<String> line = Lists.newArrayList(command.program(), command.level(), "-nogpulib", "-S");
    line.addAll(optimises ? List.of() : NO_OPTIMISER);
    line.add(isAmd ? "--target=amdgcn-amd-amdhsa" : "--target=nvptx64-nvidia-cuda");
    Targets.architecture(command).ifPresent(gpu -> line.add((isAmd ? "-mcpu=" : "-march=") + gpu));
    Flag.valuesOf(command.flags(), "-mllvm")
        .forEach(value -> line.addAll(List.of("-mllvm", value)));
    line.add(Trials.IR);
    return line;
  }
}
