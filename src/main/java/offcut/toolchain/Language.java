package offcut.toolchain;

import com.google.common.base.Ascii;
import java.util.Optional;
import java.util.Set;

/** The source languages, told apart by file extension as the compilers do. */
public enum Language {
  C,
  CPP;

  private static final Set<String> CPP_EXTENSIONS =
      Set.of("cpp", "cc", "cxx", "c++", "cp", "ii", "cu", "cui", "hip", "hipi", "hpp", "hh");

  public static Optional<Language> ofFile(String name) {
    String extension = extensionOf(name);
    if (extension.equals("C") || CPP_EXTENSIONS.contains(Ascii.toLowerCase(extension))) {
      return Optional.of(CPP);
    }
    return Set.of("c", "i", "cl", "h").contains(Ascii.toLowerCase(extension))
        ? Optional.of(C)
        : Optional.empty();
  }

  public static String extensionOf(String name) {
    int dot = name.lastIndexOf('.');
    return dot > name.lastIndexOf('/') ? name.substring(dot + 1) : "";
  }

  /** The extension for a language as {@code -x} names it. */
  static String extensionFor(String dialect) {
    return switch (dialect.replaceFirst("-?cpp-output$", "")) {
      case "c", "" -> "c";
      case "cuda" -> "cu";
      case "hip" -> "hip";
      case "cl" -> "cl";
      default -> "cpp";
    };
  }

  /**
   * Whether compilers take a file of this name as a source, in a language that offcut does not
   * parse.
   */
  static boolean isOtherSource(String name) {
    return Ascii.toLowerCase(extensionOf(name))
        .matches("f(or|pp|tn|77|9[05]|0[38]|18)?|cuf|ll|mlir|ptx|mm?|rs|d|go|zig");
  }
}
