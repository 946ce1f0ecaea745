package offcut.store;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.exec.Folders;

/** The files that a library needs beside itself, though no command names them. */
final class Libraries {
  private static final String THIN = "!<thin>\n";

  /** A thin archive's table of names ends each path with a slash and a newline. */
  private static final Pattern MEMBER = Pattern.compile("(?dm)^([^\\x00\\n]+)/$");

  /** A thin archive has only its tables, so a larger file is none. */
  private static final long LARGEST_THIN = 8L << 20;

  private Libraries() {}

  static boolean isShared(Path file) {
    return file.toString().matches("(?s).*\\.so[.\\d]*");
  }

  /**
   * A shared library's other names, of which the loader asks for one, or a thin archive's members.
   */
  static List<Path> companionsOf(Path file) {
    if (isShared(file)) {
      String stem = String.valueOf(file.getFileName()).replaceFirst("\\.so[.\\d]*$", ".so.");
      return Folders.namesIn(requireNonNull(file.getParent())).stream()
          .filter(name -> name.startsWith(stem))
          .map(file::resolveSibling)
          .toList();
    }
    boolean mayBeThin = file.toString().endsWith(".a") && file.toFile().length() < LARGEST_THIN;
    String archive = mayBeThin ? SourceFiles.read(file) : "";
    return MEMBER
        .matcher(archive.startsWith(THIN) ? archive : "")
        .results()
        .map(name -> file.resolveSibling(Text.decode(name.group(1))).normalize())
        .toList();
  }
}
