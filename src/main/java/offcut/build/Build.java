package offcut.build;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A build whose links can be opened: how its files are made, and where they can be read. */
public interface Build {
  /**
   * A member of an archive.
   *
   * @param name as the archive has it
   * @param object the file of the build that went into it
   * @param file where that can be read
   */
  record Archived(String name, Path object, Path file) {}

  Optional<BuildStep> stepFor(Path output) throws IOException, InterruptedException;

  /** Where one of its files can be read, which may be in a copy. */
  Path fileOf(Path output) throws IOException, InterruptedException;

  /** In the archive's order. */
  List<Archived> membersOf(Path archive) throws IOException, InterruptedException;
}
