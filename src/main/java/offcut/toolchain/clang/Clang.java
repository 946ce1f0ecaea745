package offcut.toolchain.clang;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.Text;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.ForcedIncludes;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.CrashDump;
import offcut.toolchain.family.DeviceCode;
import offcut.toolchain.family.DriverJobs;
import offcut.toolchain.family.Portability;
import offcut.toolchain.family.Precompilation;
import offcut.toolchain.family.Upstream;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.family.View;
import offcut.toolchain.message.Signature;

/** Clang's driver, and the compilers that are built on it. */
public class Clang implements CompilerFamily {
  static final String TRACKER = "https://github.com/llvm/llvm-project/issues?q=is%3Aissue+";

  @Override
  public boolean recognises(Command command, String driverOutput) {
    return driverOutput.contains("\"-cc1\"");
  }

  @Override
  public Optional<Signature> crashIn(List<String> lines) {
    return LlvmCrash.in(lines);
  }

  @Override
  public List<String> crashMarkers() {
    return List.of("Stack dump", "error in backend", "LLVM ERROR");
  }

  @Override
  public Optional<String> decisiveLine() {
    return Optional.of("error in backend: .*\\n");
  }

  @Override
  public Optional<CrashDump> readDump(CrashDump.File file) {
    return ClangDump.read(file);
  }

  @Override
  public Optional<String> trackerSearch() {
    return Optional.of(TRACKER);
  }

  @Override
  public List<String> moduleFlags(Map<String, String> interfaces) {
    List<String> flags = new ArrayList<>(List.of("-fmodule-output"));
    interfaces.forEach(
        (module, file) ->
            flags.add("-fmodule-file=" + module + "=" + file.replace(Bundle.INTERFACE, ".pcm")));
    return flags;
  }

  @Override
  public List<String> briefFlags() {
    return List.of("-ftemplate-backtrace-limit=1");
  }

  @Override
  public List<String> quickFlags(boolean stopAtFirstError) {
    List<String> flags = List.of("-fno-caret-diagnostics", "-fno-spell-checking", "-Wfatal-errors");
    return stopAtFirstError ? flags : flags.subList(0, 2);
  }

  @Override
  public List<String> strictFlags(Command command) {
    return UsualFlags.strict(command);
  }

  @Override
  public String includesOnlyFlag() {
    return "-frewrite-includes";
  }

  @Override
  public boolean emitsLlvmIr() {
    return true;
  }

  @Override
  public Portability portability(DriverJobs driver) {
    return ToolkitFlags.portability(driver);
  }

  @Override
  public Blamer blamer() {
    return new LlvmBlamer();
  }

  @Override
  public Upstream upstream() {
    return Upstream.LLVM;
  }

  @Override
  public List<List<String>> remedies(Command command) {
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
            "-g0",
            "-latomic",
            "-lm")
        .filter(flags -> command.takesDriverFlags() && (command.links() || !flags.startsWith("-l")))
        .map(Text::words)
        .toList();
  }

  @Override
  public String unoptimisedAttribute() {
    return "__attribute__((optnone))";
  }

  @Override
  public Optional<DeviceCode.Query> deviceCode(Command command, DriverJobs driver) {
    return Optional.of(DebugInfo.query(command, driver));
  }

  @Override
  public Optional<Command> deviceAssembly(Command command, DriverJobs driver) {
    return Optional.of(ToolkitFlags.deviceOnly(command)).filter(any -> driver.compilesForGpu());
  }

  @Override
  public List<Command> withoutImplicitHeaders(Command command, DriverJobs driver) {
    return ToolkitFlags.withoutImplicitHeaders(command, driver);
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
                Stream.concat(ForcedIncludes.without(job).stream(), Stream.of("-include-pch", file))
                    .toList());
          }
          return new Precompilation(builds, steps);
        });
  }
}
