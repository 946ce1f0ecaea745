package offcut.toolchain.llvm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites reduced IR as LLVM's guidelines for tests ask, which llvm-reduce does not heed. */
public final class TestStyle {
  private static final Pattern FUNCTION =
      Pattern.compile("(?dms)^(define [^@\\n]*@[^(\\n]+\\()(.*?)^}");

  /** The address of a load, a store or an atomic, where that is no real one. */
  private static final Pattern NO_ADDRESS =
      Pattern.compile(
          "(?dm)^( +(?:%\\S+ = )?(?:load [^,\\n]*, |store [^\\n]*, |atomicrmw [a-z_ ]+?|cmpxchg [a-z ]*?|getelementptr [^\\n]*?, ))(ptr(?: addrspace\\(\\d+\\))?) (?:undef|poison|null)\\b");

  private TestStyle() {}

  /**
   * Makes each address that is undefined or null a parameter of its function. An optimiser may fold
   * an access to such an address away, and the test would then test nothing.
   */
  public static String withRealAddresses(String ir) {
    return FUNCTION
        .matcher(ir)
        .replaceAll(
            function -> {
              List<String> parameters = new ArrayList<>();
              String rest =
                  NO_ADDRESS
                      .matcher(function.group(2))
                      .replaceAll(
                          access -> {
                            parameters.add(access.group(2) + " %address" + parameters.size());
                            return Matcher.quoteReplacement(
                                access.group(1) + parameters.get(parameters.size() - 1));
                          });
              String comma = parameters.isEmpty() || rest.startsWith(")") ? "" : ", ";
              return Matcher.quoteReplacement(
                  function.group(1) + String.join(", ", parameters) + comma + rest + "}");
            });
  }

  /** Drops the attributes of all functions, and then the hints on values and calls. */
  public static List<UnaryOperator<String>> withoutAttributes() {
    return List.of(
        ir ->
            ir.replaceAll("(?dm)^(attributes #\\d+ =|; Function Attrs:).*\\n", "")
                .replaceAll(" #\\d+(?=[ \\n,])", ""),
        ir ->
            ir.replaceAll(
                "\\b(dso_local|local_unnamed_addr|unnamed_addr|noundef|nonnull|tail(?= call)|hidden|protected) ",
                ""),
        ir -> ir.replaceAll("(?dm)^target datalayout.*\\n", ""));
  }

  /** The arguments with which opt gives each value and block a name. */
  public static List<String> naming(String input, String output) {
    return List.of("-S", "-passes=instnamer", input, "-o", output);
  }

  /** Without the lines that name the user's source. */
  public static String withoutSourceName(String ir) {
    return ir.replaceAll("(?m)^(; ModuleID|source_filename) .*\\n", "");
  }
}
