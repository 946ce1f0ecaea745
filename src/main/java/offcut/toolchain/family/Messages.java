package offcut.toolchain.family;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.toolchain.message.Signature;

/** What a family prints and leaves behind when it fails. */
public interface Messages {
  Messages USUAL = new Messages() {};

  /** The signature of a crash. A {@link Signature.Message} stands for a back end's fatal error. */
  default Optional<Signature> crashIn(List<String> lines) {
    return Optional.empty();
  }

  /** Phrases that only a crash prints. */
  default List<String> crashMarkers() {
    return List.of();
  }

  /** Matches a line that completes a crash's signature, so that the test can be ended there. */
  default Optional<String> decisiveLine(Signature expected) {
    return Optional.empty();
  }

  /** Matches an error in the source, for a compiler that has no {@code -fsyntax-only}. */
  default Optional<Pattern> frontEndError() {
    return Optional.empty();
  }

  /** Reads a file that a crash left behind, if it is this family's. */
  default Optional<CrashDump> readDump(CrashDump.File file) {
    return Optional.empty();
  }
}
