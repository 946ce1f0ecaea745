package offcut.toolchain.nvcc;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.Driver;
import offcut.toolchain.family.FastTests;
import offcut.toolchain.family.Guard;
import offcut.toolchain.family.Guards;
import offcut.toolchain.family.Messages;
import offcut.toolchain.family.Variants;
import offcut.toolchain.upstream.Upstream;

/** NVIDIA's CUDA compiler. It has no {@code -###}, so it is known by its name. */
public final class Nvcc implements CompilerFamily {
  private static final Dialect DIALECT = new NvccDialect();

  @Override
  public Blamer blamer() {
    return new NvccBlamer();
  }

  @Override
  public Driver driver() {
    return new NvccDriver();
  }

  @Override
  public Messages messages() {
    return new Messages() {
      @Override
      public Optional<Pattern> frontEndError() {
        return Optional.of(Pattern.compile("\\(\\d+\\): (catastrophic )?error"));
      }
    };
  }

  @Override
  public FastTests fastTests() {
    return new NvccFastTests();
  }

  @Override
  public Variants variants() {
    return new NvccVariants();
  }

  @Override
  public Guards guards() {
    return new Guards() {
      @Override
      public List<Guard> buildGuards(Command reference) {
        return List.of(
            Guard.of("the warning on uninitialised use", "--diag-error=549"),
            Guard.of("the warning on a missing return", "--diag-error=940,117"),
            Guard.of("the warning on formats", "--diag-error=181,224"),
            Guard.of(
                "the filling of uninitialised variables",
                "-Xcompiler=-ftrivial-auto-var-init=pattern"),
            Guard.of("the address sanitizer", "-Xcompiler=-fsanitize=address"),
            Guard.of("the undefined-behaviour sanitizer", "-Xcompiler=-fsanitize=undefined"));
      }
    };
  }

  @Override
  public Upstream upstream() {
    return Upstream.discussedAt("https://forums.developer.nvidia.com/search?q=");
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }
}
