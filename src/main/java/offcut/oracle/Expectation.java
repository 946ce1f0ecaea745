package offcut.oracle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import offcut.exec.Observation;
import offcut.toolchain.Failure;

/** What a test's steps must do for a candidate to count. */
public sealed interface Expectation {
  boolean isMetBy(Observation observation);

  /** One line for the user and the report. */
  String signature();

  /** The compiler fails as it did on the original. */
  record SameFailure(Failure original) implements Expectation {
    @Override
    public boolean isMetBy(Observation observation) {
      return !observation.succeeded()
          && Failure.of(observation.output(), observation.status()).isSameAs(original);
    }

    @Override
    public String signature() {
      return original.signature();
    }
  }

  /** The compiler fails with the user's own text, and with no kind of error that is new. */
  record Matches(Pattern text, Failure original) implements Expectation {
    @Override
    public boolean isMetBy(Observation observation) {
      return !observation.succeeded()
          && text.matcher(new String(observation.output().getBytes(ISO_8859_1), UTF_8)).find()
          && original
              .errors()
              .containsAll(Failure.of(observation.output(), observation.status()).errors());
    }

    @Override
    public String signature() {
      return text.pattern();
    }
  }

  /** The user's test script says that the candidate is interesting. */
  record Succeeds() implements Expectation {
    @Override
    public boolean isMetBy(Observation observation) {
      return observation.succeeded();
    }

    @Override
    public String signature() {
      return "the test exits with status 0";
    }
  }
}
