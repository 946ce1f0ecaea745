package offcut.session;

import java.util.Optional;
import offcut.detect.RunOptions;
import offcut.exec.local.Launcher;
import offcut.exec.sandbox.SandboxOptions;
import offcut.lang.api.PassOptions;
import offcut.store.format.CommandJson;
import offcut.store.format.SettingsJson;
import offcut.store.format.SettingsJson.Inputs;

/** Converts the options of a run to their stored form, and back. */
public final class SettingsMapper {
  private SettingsMapper() {}

  public static SettingsJson toJson(Settings settings) {
    Placement place = settings.placement();
    PassOptions passes = settings.passes();
    Settings.Extras extras = settings.extras();
    Optional<SettingsJson.LauncherJson> launcher =
        place.launcher().map(own -> new SettingsJson.LauncherJson(own.command(), own.onlyRuns()));
    Optional<SettingsJson.SandboxJson> sandbox =
        place.sandbox().map(own -> new SettingsJson.SandboxJson(own.confines(), own.writable()));
    return new SettingsJson(
        settings.jobs(),
        new SettingsJson.PlacementJson(launcher, place.workFolder(), place.slurm(), sandbox),
        settings.match(),
        settings.timeout(),
        passes.skipped(),
        passes.thorough(),
        passes.renameAll(),
        new Inputs(settings.isPlainText(), passes.keepsIncludes(), settings.dependencies()),
        new SettingsJson.Extras(
            extras.alsoInteresting(), extras.printsDiffs(), extras.stoppingThreshold()),
        toJson(settings.running()),
        new SettingsJson.Reporting(settings.reporting().wanted(), settings.reporting().compilers()),
        settings.environment());
  }

  public static SettingsJson.Running toJson(RunOptions runs) {
    return new SettingsJson.Running(
        runs.run(),
        runs.reference().map(CommandJson::of),
        runs.referenceRun(),
        runs.hang(),
        runs.tolerance(),
        runs.programs(),
        runs.repeat(),
        runs.worse().map(RunOptions.Measure::name),
        runs.worse().flatMap(RunOptions.Measure::ratio));
  }

  public static Settings fromJson(SettingsJson json) {
    SettingsJson.PlacementJson place = json.placement();
    SettingsJson.Extras extras = json.extras();
    Inputs inputs = json.inputs();
    Optional<Launcher> launcher =
        place.launcher().map(own -> new Launcher(own.command(), own.onlyRuns()));
    Optional<SandboxOptions> sandbox =
        place.sandbox().map(own -> new SandboxOptions(own.confines(), own.writable()));
    return new Settings(
        json.jobs(),
        new Placement(launcher, place.workFolder(), place.slurm(), sandbox),
        json.match(),
        json.timeout(),
        new PassOptions(json.skipped(), json.thorough(), json.renameAll(), inputs.keepsIncludes()),
        inputs.isPlainText(),
        inputs.dependencies(),
        new Settings.Extras(
            extras.alsoInteresting(), extras.printsDiffs(), extras.stoppingThreshold()),
        fromJson(json.running()),
        new Settings.Reporting(json.reporting().wanted(), json.reporting().compilers()),
        json.environment());
  }

  public static RunOptions fromJson(SettingsJson.Running json) {
    return new RunOptions(
        json.run(),
        json.reference().map(CommandJson::toCommand),
        json.referenceRun(),
        json.hang(),
        json.tolerance(),
        json.programs(),
        json.repeat(),
        json.worse().map(name -> new RunOptions.Measure(name, json.by())));
  }
}
