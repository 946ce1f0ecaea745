package offcut.toolchain.gcc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import offcut.check.Checker;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.Driver;
import offcut.toolchain.family.Portability;
import offcut.toolchain.job.DeviceCode;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.PtxLines;

/** GCC's driver. */
public class GccDriver implements Driver {
  /** It finds a module by its name, but takes an interface's extension for an object's. */
  @Override
  public List<String> moduleFlags(Map<String, String> interfaces) {
    return List.of("-x", "c++");
  }

  /** The device's code is made only at the link, whose PTX stays behind under -save-temps. */
  @Override
  public Optional<DeviceCode.Query> deviceCode(Command command, DriverJobs driver) {
    return Optional.of(
            new DeviceCode.Query(
                command.plus("-g1", "-save-temps"), "*.mkoffload.s", PtxLines::read))
        .filter(any -> command.links());
  }

  @Override
  public Optional<Checker> checker() {
    return Optional.of(new Checker("gcc", "-fmax-errors=0", true));
  }

  /** Only a link compiles for the device, and it does so unless it is told not to. */
  @Override
  public Portability portability(DriverJobs driver) {
    Function<Command, List<Command>> forHost =
        command ->
            Targets.asksForOffload(command)
                ? List.of(
                    command.links()
                        ? new GccVariants().withoutOffload(command)
                        : command.without(Role.OFFLOAD))
                : List.of();
    return new Portability(List.of(forHost), flag -> false, List.of(), command -> Optional.empty());
  }

  @Override
  public Command showingKernels(Command command) {
    return command.plus("-save-temps");
  }
}
