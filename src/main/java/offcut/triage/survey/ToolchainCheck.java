package offcut.triage.survey;

import com.google.common.base.Ascii;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import offcut.core.OffcutException;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Step;
import offcut.lang.LanguageTable;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.message.RunMessages;

/** Finds the failures that an empty program has too, and that so say nothing about a source. */
public final class ToolchainCheck {
  private static final int LONGEST_SHOWN = 4000;
  private static final String REASON =
      "an empty program fails in the same way, so the toolchain or a flag is at fault";

  private final SurveyRunner runner;

  /** What the empty program's run said, by the name of the file or test that fails like it. */
  private final Map<String, String> outputs = new ConcurrentHashMap<>();

  public ToolchainCheck(SurveyRunner runner) {
    this.runner = runner;
  }

  /** The same result, but with a failure that an empty program shares only listed. */
  public SurveyResult ofBuild(SurveyResult result, Command command, Observation observed)
      throws InterruptedException {
    if (result.failures().isEmpty() || observed.wasStopped()) {
      return result;
    }
    FailingCase failure = result.failures().get(0);
    boolean isShared = isShared(failure, command, Map.of(), List.of(), Step.Role.TOOL);
    // A crash is worth a report, however little it takes.
    boolean isListed = isShared && !FamilyTable.showsCrash(observed.output());
    return isListed ? SurveyResult.of(failure.onlyListed(REASON)) : result;
  }

  /** The failure of a step after the compile as it is listed, if an empty program shares it. */
  public Optional<SurveyResult> ofRun(
      FailingCase failure, Outcome run, Command command, Map<String, String> copies, Step step)
      throws InterruptedException {
    // An empty program also fails any check of the user's on its output, which proves nothing.
    boolean isFromTool =
        RunMessages.cannotRunHere(run.output()).isPresent()
            || RunMessages.abortOf(run).isPresent()
            || (!command.links() && Diagnosis.of(run.output(), run.status()).isSpecific());
    Step.Role role = command.links() ? Step.Role.PROGRAM : Step.Role.LATER_TOOL;
    return isFromTool && isShared(failure, command, copies, List.of(step), role)
        ? Optional.of(SurveyResult.of(failure.onlyListed(REASON)))
        : Optional.empty();
  }

  /** Ends the triage if nothing passes, and an empty program shares every failure. */
  public SurveyResult requireWorking(SurveyResult result) {
    List<String> names = result.failures().stream().map(FailingCase::name).toList();
    if (result.passed() > 0 || names.isEmpty() || !outputs.keySet().containsAll(names)) {
      return result;
    }
    String output = Text.decode(outputs.getOrDefault(names.get(0), "")).strip();
    throw OffcutException.fault(
        "The toolchain is at fault, or a flag that it is given, and not the sources: nothing"
            + " passes, and an empty program fails in the same way. In the place of "
            + names.get(0)
            + ", it gives:\n"
            + Ascii.truncate(output, LONGEST_SHOWN, "...").indent(4)
            + "Fix that first.");
  }

  private boolean isShared(
      FailingCase failure,
      Command command,
      Map<String, String> copies,
      List<Step> after,
      Step.Role last)
      throws InterruptedException {
    Optional<Source> empty = LanguageTable.forTypes(command.fileTypes()).trivialProgram(command);
    if (empty.isEmpty()) {
      return false;
    }
    // None of the user's code may stay, in another source or in an object.
    Map<String, String> files = new HashMap<>();
    command.sources().forEach(name -> files.put(name, ""));
    files.put(command.fileName(), empty.get().text());
    Command bare = command.dropping(flag -> isObject(flag, command));
    Observation observed = runner.compile(bare, files, copies, after);
    if (observed.succeeded() || observed.outcomes().size() <= after.size()) {
      return false;
    }
    String signature = FailingCase.of(failure.name(), observed, last).signature();
    if (!signature.equals(failure.signature())) {
      return false;
    }
    String output = observed.last().output();
    outputs.put(failure.name(), output.isBlank() ? Text.encode(signature) : output);
    return true;
  }

  private static boolean isObject(Flag flag, Command command) {
    return flag.isInput() && !command.isSource(flag) && flag.name().matches(".*\\.(o|obj|a)");
  }
}
