package offcut.toolchain.blame;

import java.util.Optional;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Targets;
import offcut.toolchain.message.Signature;

/** A family's way to find the stage and the pass at fault. */
public interface Blamer {
  /** For a compiler of which nothing is known but the tools that its messages name. */
  Blamer BY_MESSAGES =
      trials -> Blame.of(Targets.hasKernels(trials.command()), Blame.Stage.BACK_END, "");

  /** Where a compile fails, if the messages name no assembler or linker. */
  Blame ofCompile(Trials trials) throws InterruptedException;

  /** The last optional pass without which the failure goes away, if there is one. */
  default Optional<Blame> bisect(Trials trials) throws InterruptedException {
    return Optional.empty();
  }

  /** The bitcode library that a command links in and that has this symbol, in words. */
  default String libraryOf(String symbol, Trials trials) throws InterruptedException {
    return "";
  }

  /** Where a build comes to be worse than its reference, if the family can tell. */
  default Optional<Blame> ofGap(Trials trials, Signature.Gap gap, Command reference)
      throws InterruptedException {
    return Optional.empty();
  }
}
