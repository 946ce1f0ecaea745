package offcut.toolchain.clang;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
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
  public Checks checks() {
    return new Checks() {
      /**
       * Unless it is told not to, clang leaves out a read that a write of the same place follows,
       * and the accesses to a local array or struct whose own address does not escape there.
       */
      @Override
      public Optional<Instrumenter> instrumenter() {
        return Optional.of(
            new Instrumenter(
                Map.of(Dialect.Driven.C, "clang", Dialect.Driven.CPP, "clang++"),
                List.of(),
                Text.words(
                    "-mllvm -tsan-instrument-read-before-write -mllvm -capture-tracking-max-uses-to-explore=0"),
                "-O0",
                Text.words(
                    "-Wconditional-uninitialized -Wincompatible-library-redeclaration -Wreturn-stack-address -fno-sanitize=function")));
      }

      @Override
      public boolean sharesMemory(Command command) {
        return command.has(Pattern.compile("-fopenmp-force-usm"));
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
