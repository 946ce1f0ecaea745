package offcut.exec;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One process of a test.
 *
 * @param environment what is set beside offcut's own environment
 * @param decisive a regular expression; once the output holds it, the process is ended
 */
public record Step(
    List<String> arguments, Map<String, String> environment, Optional<String> decisive) {
  public static Step of(List<String> arguments) {
    return new Step(arguments, Map.of(), Optional.empty());
  }
}
