package offcut.toolchain.nvcc;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Steps;
import offcut.toolchain.family.FastTests;
import offcut.toolchain.job.SmallPrelude;

/**
 * nvcc's cheaper tests: the device's stages alone, and a small header in place of its runtime's.
 */
final class NvccFastTests implements FastTests {
  private static final Pattern USES_RUNTIME = Pattern.compile("<<<|\\bcuda|#\\s*include");

  /** The include guard keeps out cuda_runtime.h, which takes most of a small compile's time. */
  @Override
  public Optional<SmallPrelude> smallPrelude() {
    List<String> flags = List.of("-D__CUDA_RUNTIME_H__", "-Xcompiler", "-D__COMMON_FUNCTIONS_H__");
    String prelude = Text.resource(Nvcc.class, "prelude.h");
    return Optional.of(
        new SmallPrelude(
            flags,
            (arguments, source) ->
                (arguments.contains("-cubin") && !USES_RUNTIME.matcher(source).find()
                        ? ""
                        : "#define OFFCUT_RUNTIME\n")
                    + prelude));
  }

  /**
   * {@code -cubin} takes one architecture, where a build often names several. Several sources each
   * give a cubin, and those go to a device link.
   */
  @Override
  public Optional<Command> deviceStagesOnly(Command command) {
    Command narrow = NvccVariants.forEachArchitecture(command).stream().findFirst().orElse(command);
    if (narrow.links() && narrow.sources().size() > 1) {
      Command apart = Steps.apart(narrow);
      Command linked = apart.last().has(Role.DEVICE_LINK) ? apart : apart.plus(Role.DEVICE_LINK);
      return Optional.of(
          linked.editing(
              step ->
                  step.dialect().equals(command.dialect()) ? step.plus(List.of("-cubin")) : step));
    }
    Command single = narrow.lead();
    Command plain = single.without(Role.ACTION);
    boolean losesIt = single.has(Role.RELOCATABLE) && !plain.has(Role.RELOCATABLE);
    return Optional.of((losesIt ? plain.plus(Role.RELOCATABLE) : plain).plus("-cubin"));
  }
}
