package offcut.toolchain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;

/** The command line of programs whose names do not tell their family. It has the options of all. */
final class OpenDialect extends Dialect {
  private static final Pattern READS_FILES =
      Pattern.compile("(?im)include\\s*[\"'\\w]|^\\s*use\\b");

  private final boolean isOfWrappers;
  private final List<Dialect> ofFamilies;

  /** Wrappers are those of MPI libraries and of systems. The other programs are unknown. */
  OpenDialect(boolean isOfWrappers, List<Dialect> ofFamilies) {
    super(
        isOfWrappers
            ? versionsOf("cc|CC|c[+][+]|f95|ftn") + "|mpi(cc|CC|cxx|c[+][+]|f77|f90|fort)([-.].*)?"
            : "",
        ofFamilies.stream().flatMap(dialect -> dialect.tables().stream()).distinct().toList());
    this.isOfWrappers = isOfWrappers;
    this.ofFamilies = ofFamilies;
  }

  @Override
  public boolean isAnyCompiler() {
    return true;
  }

  @Override
  public boolean takesFlagsOf(Dialect other) {
    return other.followsGcc();
  }

  /** A build may hand a wrapper the spellings of any compiler that takes GCC's flags. */
  @Override
  public List<String> plain(List<String> arguments) {
    List<String> plain = arguments;
    for (Dialect dialect : ofFamilies) {
      plain = dialect.followsGcc() ? dialect.plain(plain) : plain;
    }
    return plain;
  }

  /** An unknown compiler gets the flag that all have, and only if a source may need it. */
  @Override
  public List<String> searching(String folder, Command compile) {
    if (isOfWrappers) {
      return super.searching(folder, compile);
    }
    return compile.origin().sources().stream().anyMatch(OpenDialect::mayReadNeighbours)
        ? List.of("-I", folder)
        : List.of();
  }

  private static boolean mayReadNeighbours(Path source) {
    try {
      return READS_FILES.matcher(Files.readString(source, ISO_8859_1)).find();
    } catch (IOException unreadable) {
      return true;
    }
  }
}
