package offcut.toolchain.nvcc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import offcut.exec.Observation;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.blame.Trials;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;

/** nvcc names no passes, so its tools' optimisation levels are all that can be bisected. */
final class NvccBlamer implements Blamer {
  @Override
  public Blame ofCompile(Trials trials) throws InterruptedException {
    if (trials.output().matches("(?s).*(\\(\\d+\\): (catastrophic |internal )?error|cudafe).*")) {
      return Blame.of(false, Blame.Stage.FRONT_END, "");
    }
    // nvcc makes PTX for one architecture at a time, and refuses -ptx beside several.
    Command compile = trials.command().lead().without(Role.ACTION, Role.OUTPUT);
    List<Command> each = NvccVariants.forEachArchitecture(compile);

    boolean onDevice = false;
    for (Command one : each.size() < 2 ? List.of(compile) : each) {
      Observation observed = trials.run(List.of(one.plus("-ptx").arguments()), Optional.empty());
      onDevice |= trials.isSameFailure(observed);
    }
    return Blame.of(onDevice, Blame.Stage.BACK_END, onDevice ? "cicc" : "");
  }

  /** The later tool comes first, since it may only expose what an earlier one does. */
  @Override
  public Optional<Blame> bisect(Trials trials) throws InterruptedException {
    for (String tool : List.of("ptxas", "cicc")) {
      List<List<String>> levels =
          IntStream.of(2, 1, 0).mapToObj(level -> List.of("-X" + tool, "-O" + level)).toList();
      int highest = trials.passWithEach(levels).indexOf(true);
      if (highest >= 0) {
        Blame.Stage stage = tool.equals("ptxas") ? Blame.Stage.ASSEMBLER : Blame.Stage.OPTIMISER;
        return Optional.of(
            Blame.of(true, stage, tool + " at -O" + (3 - highest))
                .found(List.of(levels.get(highest)), Map.of()));
      }
    }
    return Optional.empty();
  }
}
