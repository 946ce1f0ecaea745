package offcut.toolchain.flang;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.clang.LlvmBlamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.Upstream;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.MessageMasks;
import offcut.toolchain.message.Signature;

/** flang, also under its earlier name flang-new. */
public final class Flang implements CompilerFamily {
  @Override
  public boolean recognises(Command command, String driverOutput) {
    return driverOutput.contains("\"-fc1\"");
  }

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

  @Override
  public Optional<String> trackerSearch() {
    return Optional.of("https://github.com/llvm/llvm-project/issues?q=is%3Aissue+flang+");
  }

  @Override
  public List<String> strictFlags(Command command) {
    return List.of("-pedantic", "-Werror");
  }

  @Override
  public List<List<String>> strictForms(Command command) {
    return List.of(strictFlags(command), List.of("-Werror"));
  }

  @Override
  public Blamer blamer() {
    return new LlvmBlamer();
  }

  @Override
  public Upstream upstream() {
    return Upstream.LLVM;
  }
}
