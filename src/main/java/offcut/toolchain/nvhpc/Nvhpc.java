package offcut.toolchain.nvhpc;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.family.Checks;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.Messages;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.MessageMasks;
import offcut.toolchain.message.Signature;
import offcut.toolchain.upstream.Upstream;

/** nvc, nvc++ and nvfortran, also under their names from PGI. */
public final class Nvhpc implements CompilerFamily {
  private static final Dialect DIALECT =
      new Dialect("nvc|pgcc|(nv|pg)(c[+][+]|fortran)", List.of(Nvhpc.class)) {
        @Override
        public List<String> searching(String folder, Command compile) {
          return List.of("-I", folder);
        }
      };

  /** The number after the message is often a symbol's index, which changes with the source. */
  private static final Pattern INTERNAL_ERROR =
      Pattern.compile(
          "-[SF]-0000-Internal compiler error\\. *(.*?)(?: +-?\\d+)?(?: +\\(.*: *\\d+\\))? *$");

  private static final Pattern KILLED = Pattern.compile("([^\\s/]+ TERMINATED by signal \\d+)");

  @Override
  public Messages messages() {
    return new Messages() {
      @Override
      public Optional<Signature> crashIn(List<String> lines) {
        List<String> killed = lines.stream().filter(line -> line.contains("-Fatal-")).toList();
        return Diagnostics.find(INTERNAL_ERROR, lines)
            .<Signature>map(
                text -> new Signature.InternalCompilerError(MessageMasks.apply(text), ""))
            .or(() -> Diagnostics.find(KILLED, killed).map(Signature.Message::new));
      }

      @Override
      public List<String> crashMarkers() {
        return List.of("-0000-Internal compiler error", " TERMINATED by signal ");
      }

      @Override
      public Optional<Pattern> frontEndError() {
        return Optional.of(Pattern.compile("\", line \\d+: (catastrophic )?error"));
      }
    };
  }

  @Override
  public Checks checks() {
    return new Checks() {
      @Override
      public Command withoutContraction(Command command) {
        return command.plus("-Kieee", "-Mnofma");
      }

      @Override
      public boolean sharesMemory(Command command) {
        return command.has(Pattern.compile("-gpu=.*(managed|unified).*|-stdpar.*"));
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
