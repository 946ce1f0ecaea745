package offcut.lang.fortran.names;

import com.google.common.base.Suppliers;
import java.util.function.Supplier;
import offcut.core.Source;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;

/** The input of a pass: a parsed source, and its symbols, which are found only if one asks. */
public final class FortranProgram {
  private final FortranFile file;
  private final Supplier<Symbols> symbols;

  public FortranProgram(Source source, SourceForm form) {
    FortranFile parsed = new FortranFile(source, form);
    file = parsed;
    symbols = Suppliers.memoize(() -> new Symbols(parsed));
  }

  public FortranFile file() {
    return file;
  }

  public Symbols symbols() {
    return symbols.get();
  }
}
