package offcut.toolchain.gcc;

import java.util.List;
import java.util.Optional;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.family.FastTests;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.Precompilation;

/** GCC's cheaper and stricter tests. */
public class GccFastTests implements FastTests {
  @Override
  public List<String> quickFlags(boolean stopAtFirstError) {
    List<String> flags = List.of("-fno-diagnostics-show-caret", "-Wfatal-errors");
    return stopAtFirstError ? flags : flags.subList(0, 1);
  }

  @Override
  public List<String> strictFlags(Command command) {
    return UsualFlags.strict(command);
  }

  @Override
  public List<List<String>> leanFlags(Command command, DriverJobs driver) {
    return UsualFlags.stricter(command);
  }

  @Override
  public Optional<Precompilation.Recipe> precompilation(Command command, List<List<String>> jobs) {
    List<String> flags =
        command.last().dropping(flag -> flag.isInput() || flag.is(Role.LINKER)).words();
    return Optional.of(Precompilation.besideHeader(flags, command.isCpp(), command.arguments()));
  }
}
