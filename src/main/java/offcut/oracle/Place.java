package offcut.oracle;

import java.util.List;
import java.util.Optional;
import offcut.core.Location;

/**
 * All that is known of where a failure is.
 *
 * @param at its line is 0 while only the file is known
 * @param files the sources of a program that give the failure when they alone are built in the
 *     failing way; empty if that is not known
 * @param workaround how to build those, as a sentence with no full stop, if the program was seen to
 *     work then
 * @param execution the first run of the code at that line, counted from 1, that goes wrong
 */
public record Place(
    Location at, List<String> files, Optional<String> workaround, Optional<Long> execution) {
  /** For example "flux.c:12, in advect". */
  public String describe() {
    return (at.line() > 0 || files.isEmpty() ? at.describe() : String.join(" and ", files))
        + execution.map(number -> " (wrong in execution " + number + " of that code)").orElse("");
  }

  public static Place of(Location at) {
    return new Place(at, List.of(), Optional.empty(), Optional.empty());
  }
}
