package offcut.toolchain.intel;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.toolchain.clang.Clang;
import offcut.toolchain.clang.ClangDialect;
import offcut.toolchain.clang.ClangDriver;
import offcut.toolchain.clang.ClangFastTests;
import offcut.toolchain.clang.ClangVariants;
import offcut.toolchain.clang.LlvmProject;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.Driver;
import offcut.toolchain.family.FastTests;
import offcut.toolchain.family.Variants;
import offcut.toolchain.upstream.Upstream;

/**
 * {@code icx} and {@code icpx}, which are built on clang, and offload OpenMP and SYCL through
 * SPIR-V.
 */
public final class OneApi extends Clang {
  private static final Dialect DIALECT =
      new ClangDialect("(mpi)?(icp?[xc]|ifx|ifort)|dpcpp", OneApi.class) {
        @Override
        public String defaultLevel(Invocation compile) {
          return compile.has(Role.DEBUG) ? "-O0" : "-O2";
        }
      };

  @Override
  public boolean recognises(Command command, String driverOutput) {
    return SourceNames.withoutFolder(command.program()).matches("(mpi)?icp?x|dpcpp")
        || driverOutput.contains("Intel(R) oneAPI DPC++");
  }

  @Override
  public Driver driver() {
    return ClangDriver.WITH_OWN_TOOLKIT;
  }

  @Override
  public FastTests fastTests() {
    return new ClangFastTests() {
      /** The host's compile of SYCL's headers takes longer than all of the device's stages. */
      @Override
      public Optional<Command> deviceStagesOnly(Command command) {
        return Optional.of(command)
            .filter(any -> command.has(Pattern.compile("-fsycl")))
            .map(any -> command.without(Role.ACTION).plus("-fsycl-device-only"))
            .map(device -> command.links() ? device.plus("-fsycl-device-obj=spirv") : device);
      }
    };
  }

  @Override
  public Variants variants() {
    return new ClangVariants() {
      /** Its default is a fast model, which clang's flags do not turn off. */
      @Override
      public List<String> fastMathFlags() {
        return List.of("-ffast-math", "-fp-model=precise");
      }
    };
  }

  /** It comes with no llc or opt that could read its IR. */
  @Override
  public Upstream upstream() {
    return new LlvmProject(
        Optional.of("https://github.com/intel/llvm/issues?q=is%3Aissue+"), false);
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }
}
