package offcut.toolchain.gcc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.toolchain.command.Dialect;

/** The command line of GCC's drivers. */
final class GccDialect extends Dialect {

  static final Map<Driven, String> DRIVERS =
      Map.of(Driven.C, "gcc", Driven.CPP, "g++", Driven.FORTRAN, "gfortran");
  private static final Pattern PRODUCER = Pattern.compile("^GNU (C\\+\\+|Fortran|C)\\w* (\\d+)");

  GccDialect() {
    super(Dialect.versionsOf("gcc|g[+][+]|gfortran"), List.of(GccDialect.class));
  }

  @Override
  public String driverFor(Driven language, String program) {
    return program.replaceFirst("gcc|g\\+\\+|gfortran", DRIVERS.getOrDefault(language, ""));
  }

  @Override
  public Optional<String> compilerNamedBy(String producer, String source) {
    return Text.find(PRODUCER, producer)
        .map(
            found -> {
              String driver =
                  Map.of("C++", "g++", "Fortran", "gfortran").getOrDefault(found.group(1), "gcc");
              String numbered = driver + "-" + found.group(2);
              return Executables.find(numbered).isPresent() ? numbered : driver;
            });
  }
}
