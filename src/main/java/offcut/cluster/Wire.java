package offcut.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.store.Gzip;
import offcut.store.Json;

/** What offcut and its workers say to each other: one line of JSON for each message. */
final class Wire {
  /** Longer lines go packed, since srun forwards its input in small pieces. */
  private static final int LONGEST_PLAIN = 8192;

  private static final String PLAIN = "offcut ";
  private static final String PACKED = "offcut.gz ";

  /** A test to run or, with no request, the end of one that is no longer wanted. */
  record Order(long id, Optional<Request> request) {}

  /** What a test did or, with no observation, why it could not run. */
  record Reply(long id, Optional<Observation> observation, String trouble) {}

  private Wire() {}

  static byte[] encode(Object message) throws IOException {
    String json = Json.MAPPER.writeValueAsString(message);
    String line =
        json.length() <= LONGEST_PLAIN
            ? PLAIN + json
            : PACKED + Base64.getEncoder().encodeToString(Gzip.pack(json.getBytes(UTF_8)));
    return (line + "\n").getBytes(UTF_8);
  }

  /** Nothing for a line that is no message, as a node's prolog may print. */
  static <T> Optional<T> decode(String line, Class<T> type) throws IOException {
    if (line.startsWith(PACKED)) {
      byte[] packed = Base64.getDecoder().decode(line.substring(PACKED.length()));
      return Optional.of(
          Json.MAPPER.readValue(new GZIPInputStream(new ByteArrayInputStream(packed)), type));
    }
    return line.startsWith(PLAIN)
        ? Optional.of(Json.MAPPER.readValue(line.substring(PLAIN.length()), type))
        : Optional.empty();
  }
}
