package offcut.detect;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import offcut.exec.Observation;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.MessageMasks;
import offcut.toolchain.message.PathNames;
import offcut.toolchain.message.Signature;

/**
 * What is known of the failure as the user's own command has it. A command that offcut has put
 * together is reduced only if it fails in the same way.
 *
 * @param lines make the user's own program, or fail as their command does, with nothing compiled
 *     anew; empty if there are none
 * @param errors the signatures of the errors that the user's build has printed
 * @param crashed whether it has printed a crash
 */
public record AsRun(List<List<String>> lines, Set<String> errors, boolean crashed) {
  /** The command is the user's own, or nothing tells against it. */
  public static final AsRun UNKNOWN = new AsRun(List.of(), Set.of(), false);

  public static AsRun building(List<List<String>> lines) {
    return new AsRun(lines, Set.of(), false);
  }

  /**
   * Reads a build's output for one of its steps. A build may hide what its compilers say, so the
   * output counts only if it has a crash, an error about a symbol, or an error in a file that the
   * step names.
   */
  public static AsRun printing(String output, List<String> step) {
    List<String> lines = PathNames.withoutFolders(Diagnostics.lines(output));
    List<String> sources =
        step.stream().filter(SourceNames::isSource).map(SourceNames::withoutFolder).toList();
    boolean crashed = FamilyTable.showsCrash(output);
    boolean tells =
        crashed
            || (sources.isEmpty() && Diagnostics.missesSymbol(output))
            || lines.stream()
                .anyMatch(
                    line ->
                        sources.stream().anyMatch(line::contains)
                            && !Diagnostics.errors(List.of(line)).isEmpty());
    Set<String> errors =
        Diagnostics.errors(lines).stream().map(Diagnostics::signatureOf).collect(toImmutableSet());
    return tells ? new AsRun(List.of(), errors, crashed) : UNKNOWN;
  }

  /** Says how a run of the step differs from what the build has printed, if it does. */
  public Optional<String> differenceFromPrinted(Observation again) {
    if (!crashed && errors.isEmpty()) {
      return Optional.empty();
    }
    Diagnosis seen = Diagnosis.of(again);
    boolean isPrinted =
        FamilyTable.showsCrash(again.output())
            ? crashed
            : !(seen.signature() instanceof Signature.Message error)
                || errors.stream().anyMatch(known -> MessageMasks.mayAgree(known, error.message()));
    return isPrinted && !again.succeeded()
        ? Optional.empty()
        : Optional.of(
            "When offcut runs that step again, on a copy of its source, it "
                + (again.succeeded()
                    ? "succeeds"
                    : "fails with what the build has not printed: " + Diagnosis.describe(again))
                + ". It may read a file that the build has changed since, or by a path that offcut does not know as one.");
  }
}
