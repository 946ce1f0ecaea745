package offcut.toolchain.clang;

import static offcut.toolchain.clang.LlvmBlamer.NO_LIMIT;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.core.ShellWords;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.blame.Trials;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Targets;

/**
 * Finds the stage and the pass at which two builds by clang part in a kernel's figure. Each build
 * is split into the making of IR and a back end, so that the halves can be crossed, and so that
 * {@code -opt-bisect-limit} can act on one of them.
 */
record GapBisection(Trials trials, Command reference) {
  private static final List<String> NO_OPTIMISER = List.of("-Xclang", "-disable-llvm-optzns");

  /** Another version has added or dropped at most this many passes in a row. */
  private static final int MOST_UNMATCHED = 12;

  /** A build in two halves, of which the second reads the first's IR. */
  private record Split(Command front, Command back, boolean optimisesAgain) {
    /** Its shell line, with at most this many optional passes in one stage. */
    String line(Blame.Stage limited, int passes) {
      List<String> limit = List.of("-mllvm", "-opt-bisect-limit=" + passes);
      boolean limitsBack = limited == Blame.Stage.BACK_END;
      List<String> second = fromIr(back);
      second.addAll(optimisesAgain ? List.of() : NO_OPTIMISER);
      second.addAll(limitsBack ? limit : List.of());
      return ShellWords.join(LlvmIr.emitting(limitsBack ? front : front.plus(limit)).arguments())
          + " && "
          + ShellWords.join(second)
          + " && rm "
          + LlvmIr.FILE;
    }
  }

  /**
   * The back end is at fault if it has the gap on the reference's IR. Else the optimiser is, unless
   * the gap is there without it, and is not there on what the reference's front end has made.
   */
  Optional<Blame> find() throws InterruptedException {
    Command worse = trials.command();
    Split good = new Split(reference, reference, false);
    Split crossed = new Split(reference, worse, false);
    Optional<Boolean> isOfBackEnd = hasGap(good, crossed);
    if (isOfBackEnd.isEmpty()) {
      return Optional.empty();
    }
    Blame.Stage stage = isOfBackEnd.get() ? Blame.Stage.BACK_END : Blame.Stage.OPTIMISER;
    Optional<String> pass =
        partingPass(good, isOfBackEnd.get() ? crossed : new Split(worse, worse, false), stage);
    if (pass.isPresent() || isOfBackEnd.get()) {
      return Optional.of(Blame.of(true, stage, pass.orElse("")));
    }
    return hasGap(good, new Split(reference.plus(NO_OPTIMISER), worse, true))
        .map(shows -> Blame.of(true, shows ? stage : Blame.Stage.FRONT_END, ""));
  }

  private Optional<Boolean> hasGap(Split good, Split bad) throws InterruptedException {
    return trials.isWorse(
        good.line(Blame.Stage.BACK_END, NO_LIMIT), bad.line(Blame.Stage.BACK_END, NO_LIMIT));
  }

  /**
   * The optional pass of a stage after which the gap is there, and before which it is not, with
   * both builds stopped at the same point. The search goes back from the end, since half-optimised
   * code has gaps of its own.
   */
  private Optional<String> partingPass(Split good, Split bad, Blame.Stage stage)
      throws InterruptedException {
    List<String> passes = passesOf(bad, stage);
    List<Integer> limits = matching(passes, passesOf(good, stage));
    Probe isApart =
        count -> trials.isWorse(good.line(stage, limits.get(count)), bad.line(stage, count));
    int apart = passes.size();
    if (apart == 0 || !isApart.after(apart).orElse(false)) {
      return Optional.empty();
    }
    int level = -1;
    for (int step = 4; apart - level > 1; step *= 2) {
      int count = level < 0 ? Math.max(0, apart - step) : (level + apart) / 2;
      Optional<Boolean> shows = isApart.after(count);
      if (shows.isEmpty()) {
        return Optional.empty();
      }
      apart = shows.get() ? count : apart;
      level = shows.get() ? level : count;
    }
    return level >= 0 && isInStep(limits, level)
        ? Optional.of(passes.get(level))
        : Optional.empty();
  }

  @FunctionalInterface
  private interface Probe {
    Optional<Boolean> after(int passes) throws InterruptedException;
  }

  private List<String> passesOf(Split build, Blame.Stage stage) throws InterruptedException {
    String listing = trials.listingOf(ShellWords.inShell(build.line(stage, NO_LIMIT)));
    return LlvmBlamer.BISECTED.matcher(listing).results().map(found -> found.group(2)).toList();
  }

  /**
   * Whether the other build takes no more than the one pass at this place, and has none of its own
   * just after it. Otherwise a gap may only show that one build is ahead.
   */
  static boolean isInStep(List<Integer> limits, int pass) {
    int next = pass + 1;
    while (next + 1 < limits.size() && limits.get(next).equals(limits.get(pass))) {
      next++;
    }
    return limits.get(next) - limits.get(pass) <= 1;
  }

  /** For each number of one build's passes, the number that takes the other build as far. */
  static List<Integer> matching(List<String> names, List<String> otherNames) {
    List<String> passes = names.stream().map(GapBisection::stemOf).toList();
    List<String> others = otherNames.stream().map(GapBisection::stemOf).toList();
    List<Integer> limits = new ArrayList<>(List.of(0));
    int reached = 0;
    int unmatched = 0;
    for (int i = 0; i < passes.size(); i++) {
      int skipped = near(others, reached).indexOf(passes.get(i));
      // A pass of the same name further on is another run of it, if the other's next comes sooner.
      int sooner = reached < others.size() ? near(passes, i).indexOf(others.get(reached)) : -1;
      if (skipped < 0 || (sooner >= 0 && sooner < skipped)) {
        unmatched++;
      } else {
        // As many unmatched passes on each side are the same ones under other names.
        for (int renamed = 1; unmatched == skipped && renamed <= skipped; renamed++) {
          limits.set(i - skipped + renamed, reached + renamed);
        }
        reached += skipped + 1;
        unmatched = 0;
      }
      limits.add(i + 1 == passes.size() ? others.size() : reached);
    }
    return limits;
  }

  /**
   * LLVM 22 prints {@code slp-vectorizer} where earlier versions print {@code SLPVectorizerPass}.
   */
  private static String stemOf(String pass) {
    return Ascii.toLowerCase(pass).replaceAll("pass$|[^a-z\\d]", "");
  }

  private static List<String> near(List<String> passes, int from) {
    return passes.subList(from, Math.min(passes.size(), from + MOST_UNMATCHED));
  }

  /** The line that compiles {@link LlvmIr#FILE} as the command would. */
  private static List<String> fromIr(Command command) {
    boolean isAmd = Targets.backEnd(command).equals(Optional.of("AMDGPU"));
    List<String> line = Lists.newArrayList(command.program(), command.level(), "-nogpulib", "-S");
    line.add(isAmd ? "--target=amdgcn-amd-amdhsa" : "--target=nvptx64-nvidia-cuda");
    Targets.architecture(command).ifPresent(gpu -> line.add((isAmd ? "-mcpu=" : "-march=") + gpu));
    Flag.valuesOf(command.flags(), "-mllvm")
        .forEach(value -> line.addAll(List.of("-mllvm", value)));
    line.add(LlvmIr.FILE);
    return line;
  }
}
