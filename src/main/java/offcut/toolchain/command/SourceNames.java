package offcut.toolchain.command;

import java.nio.file.Path;
import java.util.Collection;
import java.util.regex.Pattern;

/** What compilers make of a file's name. */
public final class SourceNames {
  private static final Pattern CPP =
      Pattern.compile("C|(?i:cppm?|cc|cxx|c\\+\\+|cp|ii|cui?|hipi?|hpp|hh)");
  private static final Pattern C = Pattern.compile("(?i)c|i|cl|h");
  static final String FORTRAN = "f(or|pp|tn|77|9[05]|0[38]|18)?|cuf";
  private static final Pattern OTHER =
      Pattern.compile("(?i)" + FORTRAN + "|ll|mlir|ptx|mm?|rs|d|go|zig");

  private static final Pattern BINARY = Pattern.compile("(?s).*\\.(o|obj|a|bc|so[.\\d]*)");

  /** Not all of /usr and /dev: sites put their users' work there, and builds go into /dev/shm. */
  private static final Pattern SYSTEM =
      Pattern.compile(
          "/(usr/(s?bin|include|lib\\w*|share|local(?!/src)|[^/]+-linux-[^/]+)|lib(64)?|bin|dev(?!/shm)|etc"
              + "|opt/(rocm|nvidia|intel|cray|cuda)[^/]*)(/.*)?");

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
    return SYSTEM.matcher(file.toString()).matches();
  }

  /** Whether it is an object or a library. */
  public static boolean isBinary(String name) {
    return BINARY.matcher(name).matches();
  }

  /** A source's name in a test's folder, with a number before it if an earlier source has it. */
  static String unusedAmong(Collection<String> earlier, String name) {
    return earlier.contains(name) ? (earlier.size() + 1) + "-" + name : name;
  }

  /** The ending takes the place of the name's extension and the dot before that. */
  public static String withExtension(String name, String ending) {
    return name.replaceFirst("\\.[^./]*$", "") + ending;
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
      case "f77" -> "f";
      case "f95" -> "f90";
      default -> "cpp";
    };
  }

  public static String withoutFolder(String path) {
    return path.equals("/dev/null") ? path : path.substring(path.lastIndexOf('/') + 1);
  }
}
