package offcut.triage;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Ascii;

/** The kinds into which failures are sorted. The words are those of {@code triage.json}. */
public enum Ailment {
  COMPILE_ERROR,
  COMPILER_CRASH,
  LINK_ERROR,
  RUN_TIME_ERROR,
  WRONG_VALUE,
  TIMEOUT;

  @JsonValue
  public String words() {
    return Ascii.toLowerCase(name()).replace("n_t", "n-t").replace('_', ' ');
  }
}
