package offcut.toolchain.clang;

import java.util.List;
import java.util.Optional;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.Driver;
import offcut.toolchain.family.FastTests;
import offcut.toolchain.family.Guard;
import offcut.toolchain.family.Guards;
import offcut.toolchain.family.Messages;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.family.Variants;
import offcut.toolchain.upstream.Upstream;

/** Clang's driver, and the compilers that are built on it. */
public class Clang implements CompilerFamily {
  static final Dialect DIALECT = new ClangDialect(Dialect.versionsOf("clang|clang[+][+]"));

  @Override
  public Dialect dialect() {
    return DIALECT;
  }

  @Override
  public boolean recognises(Command command, String driverOutput) {
    return driverOutput.contains("\"-cc1\"");
  }

  @Override
  public Driver driver() {
    return new ClangDriver();
  }

  @Override
  public Messages messages() {
    return new LlvmCrash();
  }

  @Override
  public FastTests fastTests() {
    return new ClangFastTests();
  }

  @Override
  public Variants variants() {
    return new ClangVariants();
  }

  @Override
  public Guards guards() {
    return new Guards() {
      @Override
      public List<Guard> buildGuards(Command reference) {
        return reference.hasCSource()
            ? UsualFlags.guards(UsualFlags.CLANG_WARNINGS, UsualFlags.strict(reference))
            : List.of();
      }
    };
  }

  @Override
  public Blamer blamer() {
    return new LlvmBlamer();
  }

  @Override
  public Upstream upstream() {
    return new LlvmProject(Optional.of(LlvmProject.TRACKER), true);
  }
}
