package offcut.toolchain.gcc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.SourceNames;

/** The command line of GCC's drivers. */
final class GccDialect extends Dialect {

  private static final Pattern DRIVER = Pattern.compile("gcc|g\\+\\+|gfortran");
  private static final Pattern PRODUCER = Pattern.compile("^GNU (C\\+\\+|Fortran|C)\\w* (\\d+)");

  GccDialect() {
    super(Dialect.versionsOf("gcc|g[+][+]|gfortran"), List.of(GccDialect.class));
  }

  @Override
  public String counterpart(Command own, String other) {
    String driver =
        Text.find(DRIVER, SourceNames.withoutFolder(own.program()))
            .map(MatchResult::group)
            .orElse("gcc");
    return other.contains("clang")
        ? other.replaceFirst("clang(\\+\\+)?", driver.equals("g++") ? "clang++" : "clang")
        : DRIVER.matcher(other).replaceFirst(driver);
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
