package offcut.toolchain;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** The source languages, told apart by file extension as the compilers do. */
public enum Language {
  C,
  CPP;

  private static final Set<String> CPP_EXTENSIONS =
      Set.of("cpp", "cc", "cxx", "c++", "cp", "ii", "cu", "cui", "hip", "hipi", "hpp", "hh");

  public static Optional<Language> ofFile(String name) {
    String extension = MoreFiles.getFileExtension(Path.of(name));
    if (extension.equals("C") || CPP_EXTENSIONS.contains(Ascii.toLowerCase(extension))) {
      return Optional.of(CPP);
    }
    return Set.of("c", "i", "cl", "h").contains(Ascii.toLowerCase(extension))
        ? Optional.of(C)
        : Optional.empty();
  }
}
