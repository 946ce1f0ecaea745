package offcut.session;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.check.FaultVerdict;
import offcut.core.OffcutException;
import offcut.detect.AsRun;
import offcut.detect.kind.FailureKindTable;
import offcut.input.CommandInput;
import offcut.input.DumpInput;
import offcut.input.Input;
import offcut.input.ScriptInput;
import offcut.input.UserFiles;
import offcut.lang.LanguageTable;
import offcut.lang.api.Constraints;
import offcut.lang.api.Language;
import offcut.reduce.KnownFailure;
import offcut.store.OutputFolder;
import offcut.store.ResultFiles;
import offcut.store.format.CommandJson;
import offcut.store.format.LocationJson;
import offcut.store.format.ManifestFile;
import offcut.store.format.ManifestJson;
import offcut.store.format.ManifestJson.ConstraintsJson;
import offcut.store.format.ManifestJson.FailureJson;
import offcut.store.format.ManifestJson.ScriptFiles;
import offcut.store.format.ManifestJson.Tally;
import offcut.store.format.SettingsJson;
import offcut.store.format.TestJson;
import offcut.toolchain.command.Command;

/**
 * All that {@code resume}, {@code report} and {@code check} need to know of a run, and its
 * conversion to the stored form.
 *
 * @param phase the name of the phase that runs next
 * @param failure present once the failure is confirmed and the source isolated
 * @param earlier the figures of the invocations before this one
 */
record Manifest(
    Input input,
    Settings settings,
    String resultName,
    String phase,
    Optional<KnownFailure> failure,
    Tally earlier) {
  static Manifest ofNewRun(Input input, Settings settings) {
    Tally none = new Tally(0, 0, List.of());
    return new Manifest(
        input, settings, input.resultName(), Phase.CONFIRMING, Optional.empty(), none);
  }

  /** Rejects a run that has no result yet, by the name of its folder. */
  KnownFailure known(Path out) {
    OffcutException.require(
        failure.isPresent(), out + " holds no result yet; run offcut resume first.");
    return failure.orElseThrow();
  }

  ResultFiles files(Path out) {
    return new ResultFiles(out, resultName, known(out).isolated().files());
  }

  Language language() {
    if (settings.isPlainText()) {
      return LanguageTable.TEXT;
    }
    return replayCommand(failure).map(LanguageTable::forCommand).orElseGet(input::language);
  }

  /** The command of a result that is a replay of one of several sources. */
  private static Optional<Command> replayCommand(Optional<KnownFailure> known) {
    return known
        .filter(it -> !it.isolated().files().equals(it.original().files()))
        .flatMap(it -> it.isolated().command());
  }

  Manifest at(String next, Optional<KnownFailure> known) {
    String name =
        replayCommand(known)
            .map(command -> Input.resultName(command.fileName()))
            .orElse(known.isEmpty() ? input.resultName() : resultName);
    return new Manifest(input, settings, name, next, known, earlier);
  }

  Manifest reportingWith(List<String> moreCompilers) {
    Stream<String> all =
        Stream.concat(settings.reporting().compilers().stream(), moreCompilers.stream());
    Settings.Reporting reporting = new Settings.Reporting(true, all.distinct().toList());
    Settings others = settings.with(settings.dependencies(), settings.running(), reporting);
    return new Manifest(input, others, resultName, phase, failure, earlier);
  }

  static Manifest read(Path folder) {
    ManifestFile file = ManifestFile.read(folder);
    OffcutException.require(
        !file.isOfTriage(), folder + " holds a triage; name the folder of one of its groups.");
    Path dependencies = folder.resolve(OutputFolder.DEPENDENCIES).toAbsolutePath();
    return file.as(ManifestJson.class, json -> fromJson(json, dependencies));
  }

  ManifestJson toJson(Tally tally) {
    SettingsJson options = SettingsMapper.toJson(settings);
    Optional<FailureJson> known = failure.map(found -> toJson(found));
    return new ManifestJson(
        ManifestFile.VERSION, toJson(input), options, resultName, phase, known, tally);
  }

  private static ManifestJson.InputJson toJson(Input input) {
    if (input instanceof ScriptInput script) {
      UserFiles own = script.files();
      ScriptFiles files =
          new ScriptFiles(own.operands(), TestJson.BundleJson.of(own.bundle()), own.paths());
      return new ManifestJson.Script(
          script.script(), files, script.folder(), script.keepsOriginals());
    }
    if (input instanceof DumpInput dump) {
      return new ManifestJson.Dump(dump.file(), dump.compiler());
    }
    CommandInput given = (CommandInput) input;
    return new ManifestJson.Commands(
        Lists.transform(given.commands(), CommandJson::of),
        given.whole().map(CommandJson::of),
        Optional.of(
            new ManifestJson.AsRunJson(
                given.asRun().lines(), given.asRun().errors(), given.asRun().crashed())));
  }

  private static FailureJson toJson(KnownFailure known) {
    Constraints needs = known.constraints();
    return new FailureJson(
        TestJson.of(known.original()),
        TestJson.of(known.isolated()),
        TestJson.of(known.shortest()),
        new ConstraintsJson(needs.cpp(), needs.compiles(), needs.links(), needs.runs()),
        known.rate(),
        Lists.transform(known.kept(), ManifestJson.VariantJson::of),
        Optional.of(known.variables()),
        known.fingerprints(),
        known.location().map(LocationJson::of),
        Optional.of(known.verdict().toJson()));
  }

  private static Manifest fromJson(ManifestJson json, Path dependencies) {
    Input input = fromJson(json.input());
    Settings settings = SettingsMapper.fromJson(json.settings());
    Optional<KnownFailure> failure = json.failure().map(known -> fromJson(known, dependencies));
    return new Manifest(input, settings, json.resultName(), json.phase(), failure, json.tally());
  }

  private static Input fromJson(ManifestJson.InputJson input) {
    if (input instanceof ManifestJson.Script script) {
      ScriptFiles own = script.files();
      UserFiles files = new UserFiles(own.operands(), own.bundle().toBundle(), own.paths());
      return new ScriptInput(script.test(), files, script.folder(), script.keepsOriginals());
    } else if (input instanceof ManifestJson.Commands all) {
      return new CommandInput(
          all.commands().stream().map(CommandJson::toCommand).toList(),
          all.whole().map(CommandJson::toCommand),
          all.asRun()
              .map(run -> new AsRun(run.lines(), run.errors(), run.crashed()))
              .orElse(AsRun.UNKNOWN));
    }
    ManifestJson.Dump dump = (ManifestJson.Dump) input;
    return new DumpInput(dump.file(), dump.compiler());
  }

  private static KnownFailure fromJson(FailureJson json, Path dependencies) {
    ConstraintsJson needs = json.constraints();
    return new KnownFailure(
        json.original().toTest(FailureKindTable::named, dependencies),
        json.isolated().toTest(FailureKindTable::named, dependencies),
        json.shortest().toTest(FailureKindTable::named, dependencies),
        new Constraints(needs.cpp(), needs.compiles(), needs.links(), needs.runs()),
        json.rate(),
        json.kept().stream().map(ManifestJson.VariantJson::toVariant).toList(),
        json.variables().orElse(List.of()),
        json.fingerprints(),
        json.location().map(LocationJson::toPlace),
        json.verdict()
            .map(FaultVerdict::of)
            .orElse(FaultVerdict.unknown("the run began before offcut gave verdicts")));
  }
}
