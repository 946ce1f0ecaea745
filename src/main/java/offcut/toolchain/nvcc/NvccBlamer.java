package offcut.toolchain.nvcc;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.blame.Trials;
import offcut.toolchain.command.SourceNames;

/** nvcc names no passes, so its tools' optimisation levels are all that can be bisected. */
final class NvccBlamer implements Blamer {

  private static final Pattern JOB = Pattern.compile("(?m)^#\\$ (?!rm )(\\S+)(.*)");
  private static final Pattern OF_FRONT_END =
      Pattern.compile("\\(\\d+\\): (catastrophic |internal )?error");

  /** nvcc announces each of its jobs and stops at one that fails, so the last is at fault. */
  @Override
  public Blame ofCompile(Trials trials) throws InterruptedException {
    MatchResult job =
        Streams.findLast(JOB.matcher(trials.compile(List.of("--verbose")).output()).results())
            .orElse(null);
    if (job == null) {
      return Blame.of(false, Blame.Stage.UNKNOWN, "");
    }
    String tool = SourceNames.withoutFolder(job.group(1).replace("\"", ""));
    return switch (tool) {
      case "cudafe++" -> Blame.of(false, Blame.Stage.FRONT_END, tool);
      case "cicc" ->
          Blame.of(
              true,
              OF_FRONT_END.matcher(trials.output()).find()
                  ? Blame.Stage.FRONT_END
                  : Blame.Stage.BACK_END,
              tool);
      case "ptxas" -> Blame.of(true, Blame.Stage.ASSEMBLER, "");
      case "nvlink", "fatbinary" -> Blame.of(true, Blame.Stage.LINKER, "");
      default ->
          // The host's compiler also preprocesses the source for the device.
          Blame.of(
              job.group(2).contains(" -E ") && job.group(2).contains("-D__CUDA_ARCH__="),
              stageOfHostCompiler(trials.output()),
              "");
    };
  }

  private static Blame.Stage stageOfHostCompiler(String output) {
    if (output.contains("during RTL pass")) {
      return Blame.Stage.BACK_END;
    }
    return output.matches("(?s).*during \\w+ pass.*")
        ? Blame.Stage.OPTIMISER
        : Blame.Stage.FRONT_END;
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
