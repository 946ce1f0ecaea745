package offcut.toolchain.check;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Defect;
import offcut.core.Finding;
import offcut.core.Text;
import offcut.toolchain.family.UsualFlags;

/** The warnings of GCC and clang that point at a defect, and not at a matter of style. */
public final class Warnings {
  static final List<String> FORTRAN_FLAGS =
      Text.words("-Wuninitialized -Wmaybe-uninitialized -Wreturn-type -fno-diagnostics-show-caret");

  private static final String USUAL =
      "uninitialized return-type format main array-bounds sequence-point";

  /** The defect that each name in brackets stands for. */
  private static final Map<String, Defect> DEFECTS =
      ImmutableMap.of(
          "([a-z]+-)?uninitialized",
          Defect.UNINITIALISED,
          "array-bounds|return-local-addr|return-stack-address",
          Defect.BOUNDS,
          "sequence-point|unsequenced",
          Defect.ORDER,
          "return-type|format|format-insufficient-args|main|builtin-declaration-mismatch|incompatible-library-redeclaration|"
              + UsualFlags.C_WARNINGS.replace(' ', '|'),
          Defect.UNDEFINED);

  private static final Pattern WARNING =
      Pattern.compile("(?m)^(.+?):(\\d+):\\d+: [Ww]arning: (.*) \\[-W([\\w-]+)=?\\d?\\]$");

  private Warnings() {}

  static List<String> flags(boolean isCpp) {
    return Text.words(isCpp ? USUAL : USUAL + " " + UsualFlags.C_WARNINGS).stream()
        .map("-W"::concat)
        .toList();
  }

  /** Those in the output of a compile. */
  public static List<Finding> in(String output) {
    List<Finding> findings = new ArrayList<>();
    for (MatchResult warning : WARNING.matcher(Text.decode(output)).results().toList()) {
      String what = "the compiler warns: " + warning.group(3).replaceAll("[\u2018\u2019]", "'");
      DEFECTS.forEach(
          (names, defect) -> {
            if (warning.group(4).matches(names)) {
              findings.add(
                  new Finding(
                      defect, what, "", warning.group(1), Integer.parseInt(warning.group(2))));
            }
          });
    }
    return findings;
  }
}
