package offcut.toolchain.gcc;

import java.util.List;
import java.util.Optional;
import offcut.core.Text;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.family.Checks;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.Driver;
import offcut.toolchain.family.FastTests;
import offcut.toolchain.family.Messages;
import offcut.toolchain.family.Variants;
import offcut.toolchain.upstream.Upstream;

/** GCC's drivers. */
public class Gcc implements CompilerFamily {
  static final Dialect DIALECT = new GccDialect();

  @Override
  public Dialect dialect() {
    return DIALECT;
  }

  @Override
  public boolean recognises(Command command, String driverOutput) {
    return driverOutput.contains("COLLECT_GCC");
  }

  @Override
  public Blamer blamer() {
    return new GccBlamer();
  }

  @Override
  public Driver driver() {
    return new GccDriver();
  }

  @Override
  public Messages messages() {
    return new GccMessages();
  }

  @Override
  public FastTests fastTests() {
    return new GccFastTests();
  }

  @Override
  public Variants variants() {
    return new GccVariants();
  }

  @Override
  public Checks checks() {
    return new Checks() {
      @Override
      public boolean translatesPointers() {
        return false;
      }

      /** GCC finds most uninitialised uses only while it optimises. */
      @Override
      public Optional<Instrumenter> instrumenter() {
        return Optional.of(
            new Instrumenter(
                GccDialect.DRIVERS,
                List.of("-ftrack-macro-expansion=0"),
                List.of(),
                "-O1",
                Text.words(
                    "-Wmaybe-uninitialized -Wbuiltin-declaration-mismatch -Wreturn-local-addr")));
      }
    };
  }

  @Override
  public Upstream upstream() {
    return new GccProject();
  }
}
