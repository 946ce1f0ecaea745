package offcut.exec;

import java.time.Duration;
import java.util.Optional;

/**
 * What a request's steps did.
 *
 * @param status of the last step that ran; 128 and its number for a signal
 * @param output standard output and error of all the steps, cut in the middle if long
 * @param file the text of the wanted file, if the steps left one
 */
public record Observation(
    int status, boolean timedOut, String output, Duration time, Optional<String> file) {
  public boolean succeeded() {
    return status == 0 && !timedOut;
  }
}
