package offcut.lang.fortran.names;

import java.util.regex.Pattern;
import offcut.lang.fortran.syntax.Statement;

/**
 * What a {@code use} statement brings into its scope.
 *
 * @param name the local name of one of its items, or empty for all that it gives without a list
 */
public record Import(Statement use, String name) {
  private static final Pattern OF_THE_COMPILER =
      Pattern.compile("iso_\\w+|ieee_\\w+|omp_lib\\w*|openacc\\w*|cudafor|cudadevice|__\\w+");

  /** Whether a module comes with the compiler, and so has no source of the user's. */
  public static boolean isIntrinsic(String module) {
    return OF_THE_COMPILER.matcher(module).matches();
  }

  String module() {
    return use.neededUnits().findFirst().orElseThrow();
  }
}
