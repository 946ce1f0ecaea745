package offcut.toolchain.check;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Defect;
import offcut.core.Finding;
import offcut.core.Location;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Targets;

/**
 * NVIDIA's checkers of device code. They watch the driver, so any compiler's program can run in
 * them. Their race check sees only shared memory.
 */
public enum ComputeSanitizer {
  MEMCHECK(Defect.BOUNDS),
  RACECHECK(Defect.RACE),
  INITCHECK(Defect.UNSET_ON_DEVICE),
  SYNCCHECK(Defect.DEADLOCK);

  private static final String PROGRAM = "compute-sanitizer";

  /** A report starts with one of these words, and its other lines are indented. */
  private static final Pattern REPORT =
      Pattern.compile(
          "(?m)^=+ (?:Error: )?((?:Invalid|Race reported|Uninitialized|Barrier error).*)((?:\\n=+ {2,}(?:at|and) .*)*)");

  private static final Pattern LINE = Pattern.compile("(?m) in (\\S+):(\\d+)");

  private final Defect defect;

  ComputeSanitizer(Defect defect) {
    this.defect = defect;
  }

  /** Whether it is on PATH, and the command is not for another vendor's GPU. */
  public static boolean serves(Command command) {
    return Executables.find(PROGRAM).isPresent()
        && !Targets.backEnd(command).equals(Optional.of("AMDGPU"));
  }

  public String words() {
    return PROGRAM + "'s " + Ascii.toLowerCase(name());
  }

  /** What goes before the program's command line. */
  public List<String> wrapper() {
    String flags =
        " --log-file /dev/stderr --print-limit 8 --require-cuda-init no --target-processes all --report-api-errors no";
    return Text.words(PROGRAM + " --tool " + Ascii.toLowerCase(name()) + flags);
  }

  public List<Finding> findingsIn(String said) {
    List<Finding> findings = new ArrayList<>();
    for (MatchResult report : REPORT.matcher(Text.decode(said)).results().toList()) {
      List<Location> lines =
          LINE.matcher(report.group())
              .results()
              .map(line -> new Location(line.group(1), Integer.parseInt(line.group(2)), ""))
              .distinct()
              .toList();
      String what = words() + " says: " + report.group(1).replaceFirst(" (at|between) .*", "");
      findings.add(new Finding(defect, what, "", lines, 0));
    }
    return findings;
  }
}
