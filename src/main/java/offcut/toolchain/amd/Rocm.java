package offcut.toolchain.amd;

import java.util.Optional;
import offcut.exec.Executables;
import offcut.toolchain.clang.Clang;
import offcut.toolchain.clang.ClangDialect;
import offcut.toolchain.clang.ClangDriver;
import offcut.toolchain.clang.LlvmProject;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.Driver;
import offcut.toolchain.upstream.Upstream;

/** ROCm's clang, and {@code hipcc}, which adds the flags for HIP and runs that. */
public final class Rocm extends Clang {
  private static final Dialect DIALECT =
      new ClangDialect("hipcc([.][a-z]+)?|amdclang|amdclang[+][+]") {
        /** hipcc compiles C++ and CUDA as HIP, unless the command offloads OpenMP. */
        @Override
        public String languageOf(String extension, Invocation compile) {
          boolean offloadsOpenMp =
              compile.flags().stream()
                  .anyMatch(flag -> flag.name().startsWith("-fopenmp-targets="));
          boolean isHip =
              extension.matches("cuh?") || (extension.matches("cpp|cxx|cc|C") && !offloadsOpenMp);
          return isHipcc(compile) && isHip ? "hip" : super.languageOf(extension, compile);
        }

        @Override
        public String defaultLevel(Invocation compile) {
          return isHipcc(compile) ? "-O3" : "-O0";
        }
      };

  @Override
  public boolean recognises(Command command, String driverOutput) {
    return DIALECT.names(command.program()) || driverOutput.contains("AMD clang version");
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }

  @Override
  public Driver driver() {
    return new ClangDriver() {
      @Override
      public boolean ownsHeader(String path) {
        return path.matches(".*/rocm[^/]*/(.*/)?include/.*")
            && Executables.find("hipcc").isPresent();
      }
    };
  }

  @Override
  public Upstream upstream() {
    return new LlvmProject(
        Optional.of("https://github.com/ROCm/llvm-project/issues?q=is%3Aissue+"), true);
  }

  private static boolean isHipcc(Invocation compile) {
    return SourceNames.withoutFolder(compile.program()).startsWith("hipcc");
  }
}
