package offcut.toolchain.nvcc;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Defect;
import offcut.core.Text;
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
    return new Upstream() {
      @Override
      public Optional<String> trackerSearch() {
        return Optional.of("https://forums.developer.nvidia.com/search?q=");
      }

      /**
       * The site compiles only the device's code, and has some releases only as their first update.
       */
      @Override
      public Optional<Explorer> explorer(Command command, String version) {
        return Text.find(Pattern.compile("release (12\\.[0-689]|13\\.[0-3]),"), version)
            .filter(any -> !command.links())
            .map(found -> found.group(1).replace(".", ""))
            .map(
                release ->
                    new Explorer(
                        "cuda",
                        "nvcc" + release + (release.matches("12[2-8]") ? "u1" : ""),
                        List.of()));
      }
    };
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }
}
