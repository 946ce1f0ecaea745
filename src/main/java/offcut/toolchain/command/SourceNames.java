package offcut.toolchain.command;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** What compilers make of a file's name. */
public final class SourceNames {
  private static final Pattern CPP =
      Pattern.compile("C|(?i:cppm?|cc|cxx|c\\+\\+|cp|ii|cui?|hipi?|hpp|hh)");
  private static final Pattern C = Pattern.compile("(?i)c|i|cl|h");
  static final String FORTRAN = "f(or|pp|tn|77|9[05]|0[38]|18)?|cuf";
  private static final Pattern OTHER =
      Pattern.compile("(?i)" + FORTRAN + "|ll|mlir|ptx|mm?|rs|d|go|zig");

  private SourceNames() {}

  /** Whether it is a source or header of C, C++, CUDA, HIP or OpenCL. */
  public static boolean isCFamily(String name) {
    return isC(name) || CPP.matcher(extensionOf(name)).matches();
  }

  /** Whether it is one of those that has no C++ in it. */
  public static boolean isC(String name) {
    return C.matcher(extensionOf(name)).matches() && !extensionOf(name).equals("C");
  }

  /** Whether compilers take it as a source, in any language. */
  public static boolean isSource(String name) {
    return isCFamily(name) || OTHER.matcher(extensionOf(name)).matches();
  }

  public static boolean isFortran(String name) {
    return extensionOf(name).matches("(?i)" + FORTRAN);
  }

  public static boolean isFixedForm(String extension) {
    return extension.matches("(?i)f(or|pp|tn|77)?");
  }

  /**
   * Whether a file is in a place for installed software, and so is no part of the user's project.
   */
  public static boolean isOfTheSystem(Path file) {
    return file.toString()
            .matches("/(usr|lib(64)?|bin|dev|etc|opt/(rocm|nvidia|intel|cray|cuda)[^/]*)(/.*)?")
        && !file.startsWith("/usr/src");
  }

  public static String extensionOf(String name) {
    int dot = name.lastIndexOf('.');
    return dot > name.lastIndexOf('/') ? name.substring(dot + 1) : "";
  }

  /** The extension for a language as {@code -x} names it. */
  public static String extensionFor(String dialect) {
    return switch (dialect.replaceFirst("-?cpp-output$", "")) {
      case "c", "" -> "c";
      case "cuda" -> "cu";
      case "hip" -> "hip";
      case "cl" -> "cl";
      default -> "cpp";
    };
  }

  public static String withoutFolder(String path) {
    return path.equals("/dev/null") ? path : path.substring(path.lastIndexOf('/') + 1);
  }
}
