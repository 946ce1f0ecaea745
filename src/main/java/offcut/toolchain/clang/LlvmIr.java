package offcut.toolchain.clang;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.List;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.job.DriverJobs;

/** The commands that get LLVM IR out of clang, and that hand it to LLVM's own tools. */
final class LlvmIr {
  static final String FILE = "device.ll";

  /** What {@code --save-temps} leaves of a link, before the back end and before the optimiser. */
  static final String LINKED_OPTIMISED = "*.{postopt,precodegen}.bc";

  static final String LINKED_RAW = "*.{postlink,internalize}.bc";

  private LlvmIr() {}

  /** Writes the device's IR to {@link #FILE}, or the only IR if the command offloads nothing. */
  static Command ofDevice(Command command, DriverJobs driver) {
    boolean offloads = driver.compilesForGpu() && Targets.model(command).isPresent();
    return emitting(
        offloads && !command.has(Role.FRONT_END) ? ToolkitFlags.deviceOnly(command) : command);
  }

  static Command ofHost(Command command) {
    return emitting(command.without(Role.DEVICE_ONLY).plus("--offload-host-only"));
  }

  static Command emitting(Command command) {
    Command noOutput = command.lead().without(Role.OUTPUT);
    Command bare = noOutput.dropping(flag -> flag.is(Role.ACTION) && !flag.is(Role.FRONT_END));
    return (command.has(Role.FRONT_END) ? bare : bare.plus("-S")).plus("-emit-llvm", "-o", FILE);
  }

  static Command unoptimised(Command emitting) {
    String flag = "-disable-llvm-passes";
    return emitting.has(Role.FRONT_END) ? emitting.plus(flag) : emitting.plus("-Xclang", flag);
  }

  /** The flags under which {@code llc} does what the command's back end does. */
  static List<String> llcFlags(Command command, DriverJobs driver, boolean forDevice) {
    String level = command.level().matches("-O[0-3]") ? command.level() : "-O2";
    return toolFlags(level, command, driver, forDevice);
  }

  /** The same for {@code opt} and the optimiser, some of whose passes depend on the GPU. */
  static List<String> optFlags(Command command, DriverJobs driver, boolean forDevice) {
    String level = command.level().matches("-O[0-3sz]") ? command.level() : "-O2";
    return toolFlags("-passes=default<" + level.substring(1) + ">", command, driver, forDevice);
  }

  private static List<String> toolFlags(
      String level, Command command, DriverJobs driver, boolean forDevice) {
    List<String> flags = Lists.newArrayList(level);
    if (forDevice) {
      driver.deviceValues("-target-cpu").limit(1).forEach(gpu -> flags.add("-mcpu=" + gpu));
      String features = driver.deviceValues("-target-feature").distinct().collect(joining(","));
      if (!features.isEmpty()) {
        flags.add("-mattr=" + features);
      }
    }
    Flag.valuesOf(command.flags(), "-mllvm").forEach(flags::add);
    return flags;
  }
}
