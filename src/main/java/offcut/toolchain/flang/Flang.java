package offcut.toolchain.flang;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.clang.ClangDialect;
import offcut.toolchain.clang.LlvmBlamer;
import offcut.toolchain.clang.LlvmProject;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.Driver;
import offcut.toolchain.family.FastTests;
import offcut.toolchain.family.Messages;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.MessageMasks;
import offcut.toolchain.message.Signature;
import offcut.toolchain.upstream.Upstream;

/** flang, also under its earlier name flang-new. */
public final class Flang implements CompilerFamily {
  private static final Dialect DIALECT =
      new ClangDialect(Dialect.versionsOf("flang|flang-new|amdflang"));

  @Override
  public boolean recognises(Command command, String driverOutput) {
    return driverOutput.contains("\"-fc1\"");
  }

  @Override
  public Blamer blamer() {
    return new LlvmBlamer();
  }

  @Override
  public Messages messages() {
    return new Messages() {
      @Override
      public List<String> crashMarkers() {
        return List.of("not yet implemented: ", "fatal internal error: ");
      }

      @Override
      public Optional<Signature> crashIn(List<String> lines) {
        return Diagnostics.find(Pattern.compile("^(fatal internal error: .*)"), lines)
            .map(MessageMasks::apply)
            .map(Signature.Message::new);
      }
    };
  }

  @Override
  public FastTests fastTests() {
    return new FastTests() {
      @Override
      public List<String> strictFlags(Command command) {
        return List.of("-pedantic", "-Werror");
      }

      @Override
      public List<List<String>> strictForms(Command command) {
        return List.of(strictFlags(command), List.of("-Werror"));
      }
    };
  }

  @Override
  public Upstream upstream() {
    return new LlvmProject(Optional.of(LlvmProject.TRACKER + "flang+"), false);
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }

  @Override
  public Driver driver() {
    return new Driver() {
      @Override
      public List<String> fortranCheckers() {
        return List.of("flang", "flang-new");
      }
    };
  }
}
