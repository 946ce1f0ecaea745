package offcut.toolchain.nvcc;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Defect;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.Role;
import offcut.toolchain.family.Checks;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.Driver;
import offcut.toolchain.family.FastTests;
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
  public Checks checks() {
    return new Checks() {
      @Override
      public List<String> neutralising(Defect defect) {
        return List.of();
      }

      @Override
      public Command withoutContraction(Command command) {
        return withoutFastMath(command).without(Role.FLOATING_POINT).plus("-fmad=false");
      }

      @Override
      public List<String> deviceLineFlags(Command command) {
        return command.has(Pattern.compile("-G|--device-debug")) ? List.of() : List.of("-lineinfo");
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
