package offcut.exec;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a request's steps did.
 *
 * @param outcomes of the steps that ran, of which all but the last succeeded
 * @param file the text of the wanted file, if the steps left one
 * @param denied the folders that they could not write to, only because they were confined
 */
public record Observation(List<Outcome> outcomes, Optional<String> file, Set<String> denied) {
  public Observation(List<Outcome> outcomes, Optional<String> file) {
    this(outcomes, file, Set.of());
  }

  public Outcome last() {
    return outcomes.get(outcomes.size() - 1);
  }

  public int status() {
    return last().status();
  }

  public boolean succeeded() {
    return last().succeeded();
  }

  /** Whether offcut ended the last step. */
  public boolean wasStopped() {
    return last().ending() != Outcome.Ending.ITSELF && !last().didNotStart();
  }

  /** The line that says that the machine, and not the input, made the last step fail. */
  public Optional<String> machineFault() {
    String output = last().output();
    boolean isFault = last().didNotStart() || output.contains(": No space left on device");
    return isFault ? Streams.findLast(output.lines()) : Optional.empty();
  }

  public String output() {
    return outcomes.stream().map(Outcome::output).collect(joining());
  }

  public Duration time() {
    return outcomes.stream().map(Outcome::time).reduce(Duration.ZERO, Duration::plus);
  }
}
