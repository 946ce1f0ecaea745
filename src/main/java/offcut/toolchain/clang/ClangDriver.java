package offcut.toolchain.clang;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.check.Checker;
import offcut.core.Bundle;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.Driver;
import offcut.toolchain.family.Portability;
import offcut.toolchain.job.DeviceCode;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.Workbench;

/** clang's driver. */
public class ClangDriver implements Driver {
  /** A vendor's clang that brings its toolkit along, so that no flag need replace that. */
  public static final Driver WITH_OWN_TOOLKIT =
      new ClangDriver() {
        @Override
        public Portability portability(DriverJobs driver) {
          return Portability.NONE;
        }
      };

  private static final String USER_OVERRIDES =
      System.getenv().getOrDefault("CCC_OVERRIDE_OPTIONS", "");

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
  public String includesOnlyFlag() {
    return "-frewrite-includes";
  }

  @Override
  public Portability portability(DriverJobs driver) {
    return ToolkitFlags.portability(driver);
  }

  @Override
  public Optional<DeviceCode.Query> deviceCode(Command command, DriverJobs driver) {
    return Optional.of(DebugInfo.query(command, driver));
  }

  @Override
  public List<Command> withoutImplicitHeaders(Command command, DriverJobs driver) {
    return ToolkitFlags.withoutImplicitHeaders(command, driver);
  }

  /** A crash then writes no dump, and looks up no symbols. */
  @Override
  public Map<String, String> environment() {
    return Map.of(
        "LLVM_DISABLE_SYMBOLIZATION",
        "1",
        "CCC_OVERRIDE_OPTIONS",
        "#+-fno-crash-diagnostics " + USER_OVERRIDES);
  }

  /** A precompiled header cannot be reduced, but its source can. */
  @Override
  public List<Command> plainerForms(Workbench bench) throws InterruptedException {
    return PrecompiledFiles.withHeaderSource(bench).stream().toList();
  }

  @Override
  public List<Path> inputsOf(Path precompiled, Workbench bench) throws InterruptedException {
    return PrecompiledFiles.inputsOf(precompiled, bench);
  }

  @Override
  public Optional<Checker> checker() {
    return Optional.of(new Checker("clang", "-ferror-limit=0", false));
  }

  /**
   * The host's stub of a kernel calls the runtime, whose second parameter gives the grid's type.
   */
  @Override
  public Optional<String> declarationFor(String error) {
    return Text.find(Pattern.compile("find declaration for (\\w+LaunchKernel)"), error)
        .map(
            found ->
                "extern \"C\" int "
                    + found.group(1)
                    + "(const void *, long, long, void **, unsigned long, void *);\n");
  }

  @Override
  public Command showingKernels(Command command) {
    return Targets.model(command).isPresent()
        ? ToolkitFlags.deviceOnly(command)
        : command.without(Role.ACTION).plus("-S");
  }
}
