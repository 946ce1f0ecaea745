package offcut.core;

import java.util.List;

/**
 * A defect that a check has found. It may be harmless.
 *
 * @param what says what happens there, as a clause that can follow a colon
 * @param subject the variable or the clause that it concerns; empty if that is not known
 * @param places first the line to change, and then any other that takes part
 * @param key by which a later run of the same build can disturb it; 0 if none can
 */
public record Finding(Defect defect, String what, String subject, List<Location> places, long key) {
  public Finding(Defect defect, String what, String subject, String file, int line) {
    this(defect, what, subject, List.of(new Location(file, line, "")), 0);
  }

  /** For example "a data race (`sum`): nothing orders two writes". */
  public String describe() {
    return defect.words() + (subject.isEmpty() ? "" : " (`" + subject + "`)") + ": " + what;
  }
}
