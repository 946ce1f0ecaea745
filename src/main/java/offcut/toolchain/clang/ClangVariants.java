package offcut.toolchain.clang;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.Variants;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.message.Diagnostics;

/** The other ways in which clang can build a source. */
public class ClangVariants implements Variants {
  private static final Pattern TOOL = Pattern.compile("^(?:.*/)?(llc|opt)(-\\d+)?$");

  @Override
  public List<List<String>> workarounds(Command command) {
    return Stream.of(
            "-fno-vectorize",
            "-fno-slp-vectorize",
            "-fno-unroll-loops",
            "-mllvm -openmp-opt-disable",
            "-fno-math-errno",
            "-ffp-contract=off",
            "-fno-strict-aliasing",
            "-fno-builtin",
            "-fno-inline",
            "-g0")
        .filter(any -> command.takesDriverFlags())
        .map(Text::words)
        .toList();
  }

  /** With no processor named, a GPU's back end takes one that lacks most instructions. */
  @Override
  public List<List<String>> suggestedBy(String signature, Command command) {
    Optional<String> backEnd =
        Targets.backEnd(command).filter(any -> Targets.architecture(command).isEmpty());
    if (backEnd.isEmpty() || signature.startsWith(Diagnostics.UNDEFINED_SYMBOL)) {
      return Variants.super.suggestedBy(signature, command);
    }
    boolean isAmd = backEnd.get().equals("AMDGPU");
    String flag =
        Targets.model(command).isPresent()
            ? "--offload-arch="
            : isAmd || !command.takesDriverFlags() ? "-mcpu=" : "-march=";
    return List.of(List.of(flag + (isAmd ? "gfx90a" : "sm_80")));
  }

  @Override
  public String unoptimisedAttribute() {
    return "__attribute__((optnone))";
  }

  @Override
  public Optional<String> ownTool(String program) {
    return Text.find(TOOL, program).map(found -> found.group(1));
  }

  @Override
  public Optional<BackEnd> backEnd(Command command, DriverJobs driver) {
    List<String> arguments = Lists.newArrayList(LlvmIr.FILE, "-o", "/dev/null");
    arguments.addAll(LlvmIr.llcFlags(command, driver, true));
    return Optional.of(new BackEnd(LlvmIr.ofDevice(command, driver), "llc", arguments));
  }

  @Override
  public boolean stopsAtIr(DriverJobs driver) {
    return driver.compilesForGpu()
        && driver
            .deviceJobs()
            .allMatch(job -> job.contains("-emit-llvm") || job.contains("-emit-llvm-bc"))
        && driver.jobs().stream()
            .noneMatch(job -> job.get(0).matches(".*(lld|llc|linker-wrapper)[-\\d]*"));
  }
}
