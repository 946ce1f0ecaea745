package offcut.lang.fortran;

import com.google.common.base.CaseFormat;
import java.util.Map;
import java.util.TreeMap;
import offcut.lang.api.Outline;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;

/** Writes the tree of a source in Fortran: each statement under its construct, with its rule. */
final class FortranOutline {
  private FortranOutline() {}

  static Outline of(FortranFile file) {
    Map<String, Integer> counts = new TreeMap<>();
    int opaque = 0;
    for (Statement statement : file.statements()) {
      counts.merge(kindOf(statement), 1, Integer::sum);
      opaque += statement.is("opaque") ? statement.tokens().size() : 0;
    }
    return new Outline(
        opaque,
        counts,
        () -> {
          StringBuilder out = new StringBuilder();
          file.top().forEach(construct -> write(construct, 0, out));
          return out.toString();
        });
  }

  private static void write(Construct construct, int depth, StringBuilder out) {
    write(construct.head(), depth, out);
    construct.body().forEach(inner -> write(inner, depth + 1, out));
    construct.end().ifPresent(end -> write(end, depth, out));
  }

  private static void write(Statement statement, int depth, StringBuilder out) {
    out.append("  ".repeat(depth)).append(kindOf(statement));
    statement.tokens().forEach(token -> out.append(' ').append(token));
    out.append('\n');
  }

  private static String kindOf(Statement statement) {
    return CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, statement.body().rule());
  }
}
