package offcut.toolchain.clang;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.ForcedIncludes;
import offcut.toolchain.family.FastTests;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.Precompilation;
import offcut.toolchain.job.View;

/**
 * clang's cheaper tests: its jobs run singly, without the offload headers, or with them
 * precompiled.
 */
public class ClangFastTests implements FastTests {
  @Override
  public List<String> quickFlags(boolean stopAtFirstError) {
    List<String> flags = List.of("-fno-caret-diagnostics", "-fno-spell-checking", "-Wfatal-errors");
    return stopAtFirstError ? flags : flags.subList(0, 2);
  }

  /** clang only warns of a directive's unknown word, and ignores the rest of its line. */
  @Override
  public List<String> strictFlags(Command command) {
    return Stream.concat(
            UsualFlags.strict(command).stream(),
            Stream.of("-Werror=extra-tokens", "-Werror=atomic-memory-ordering"))
        .toList();
  }

  @Override
  public Optional<Command> deviceAssembly(Command command, DriverJobs driver) {
    return Optional.of(ToolkitFlags.deviceOnly(command)).filter(any -> driver.compilesForGpu());
  }

  @Override
  public List<List<String>> leanFlags(Command command, DriverJobs driver) {
    return Stream.concat(
            UsualFlags.stricter(command).stream(), ToolkitFlags.sparing(command, driver).stream())
        .toList();
  }

  /**
   * Each job that reads the source gets a precompiled header of its own, for the host or a device.
   */
  @Override
  public Optional<Precompilation.Recipe> precompilation(Command command, List<List<String>> jobs) {
    return Optional.of(
        header -> {
          List<List<String>> builds = new ArrayList<>();
          List<List<String>> steps = new ArrayList<>();
          for (List<String> job : jobs) {
            if (!View.readsSource(job, command)) {
              steps.add(job);
              continue;
            }
            String file = header + "." + builds.size() + ".pch";
            builds.add(
                View.of(job.subList(0, job.size() - 1)).plus(header, "-emit-pch", "-o", file));
            steps.add(
                Stream.concat(
                        ForcedIncludes.without(job, command.dialect()).stream(),
                        Stream.of("-include-pch", file))
                    .toList());
          }
          return new Precompilation(builds, steps);
        });
  }
}
