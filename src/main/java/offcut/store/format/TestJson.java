package offcut.store.format;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import offcut.core.Bundle;
import offcut.exec.Step;
import offcut.exec.Step.Role;
import offcut.oracle.Failure;
import offcut.oracle.FailureKind;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.OutputComparison;
import offcut.oracle.ReferenceBuild;
import offcut.toolchain.Diagnosis;

/**
 * An interestingness test in a manifest.
 *
 * @param copies the names of the files in the output folder's {@code deps}
 */
public record TestJson(
    Optional<CommandJson> command,
    BundleJson files,
    List<String> copies,
    List<StepJson> steps,
    Optional<StepJson> run,
    Expected failure,
    Optional<Reference> reference,
    Duration timeout) {

  private static final ImmutableBiMap<Role, String> ROLES =
      ImmutableBiMap.of(
          Role.TRUSTED,
          "trusted",
          Role.TOOL,
          "tool",
          Role.LATER_TOOL,
          "later_tool",
          Role.PROGRAM,
          "program");

  /** The files that are reduced together. */
  public record BundleJson(List<Part> parts) {
    public static BundleJson of(Bundle bundle) {
      return new BundleJson(
          Lists.transform(bundle.parts(), part -> new Part(part.name(), part.mayVanish())));
    }

    public Bundle toBundle() {
      return new Bundle(
          parts.stream().map(part -> new Bundle.Part(part.name, part.mayVanish)).toList());
    }
  }

  record Part(String name, boolean mayVanish) {}

  record Limits(Duration time, long memory) {}

  record StepJson(
      Optional<List<List<String>>> earlier,
      List<String> arguments,
      Map<String, String> environment,
      Optional<String> decisive,
      String role,
      Optional<Limits> limits) {
    static StepJson of(Step step) {
      Optional<Limits> limits = step.limits().map(own -> new Limits(own.time(), own.memory()));
      Map<String, String> environment = new TreeMap<>(step.environment());
      String role = requireNonNull(ROLES.get(step.role()));
      return new StepJson(
          Optional.of(step.earlier()),
          step.arguments(),
          environment,
          step.decisive(),
          role,
          limits);
    }

    Step toStep() {
      Optional<Step.Limits> most = limits.map(own -> new Step.Limits(own.time, own.memory));
      return new Step(
          earlier.orElse(List.of()),
          arguments,
          environment,
          decisive,
          requireNonNull(ROLES.inverse().get(role)),
          most);
    }
  }

  record Expected(
      String kind,
      SignatureJson signature,
      Set<String> errors,
      boolean followsErrors,
      Optional<Diagnosis.Linker> linker) {}

  record Comparison(double tolerance, Set<String> noise) {}

  record Reference(CommandJson command, StepJson compile, StepJson run, Comparison comparison) {
    static Reference of(ReferenceBuild good) {
      return new Reference(
          CommandJson.of(good.command()),
          StepJson.of(good.compile()),
          StepJson.of(good.run()),
          new Comparison(good.comparison().tolerance(), good.comparison().noise()));
    }

    ReferenceBuild toReference() {
      return new ReferenceBuild(
          command.toCommand(),
          compile.toStep(),
          run.toStep(),
          new OutputComparison(comparison.tolerance, comparison.noise));
    }
  }

  public static TestJson of(InterestingnessTest test) {
    Diagnosis seen = test.failure().diagnosis();
    SignatureJson signature = SignatureJson.of(seen.signature());
    return new TestJson(
        test.command().map(CommandJson::of),
        BundleJson.of(test.files()),
        List.copyOf(test.copies().keySet()),
        Lists.transform(test.steps(), StepJson::of),
        test.run().map(StepJson::of),
        new Expected(
            test.failure().kind().name(),
            signature,
            seen.errors(),
            seen.followsErrors(),
            Optional.of(seen.linker())),
        test.reference().map(Reference::of),
        test.timeout());
  }

  /** The test, whose copies come from the given folder. */
  public InterestingnessTest toTest(Function<String, FailureKind> kinds, Path dependencies) {
    Diagnosis seen =
        new Diagnosis(
            failure.signature.toSignature(),
            failure.errors,
            failure.followsErrors,
            failure.linker.orElse(Diagnosis.Linker.UNKNOWN));
    return new InterestingnessTest(
        command.map(CommandJson::toCommand),
        files.toBundle(),
        Maps.toMap(copies, name -> dependencies.resolve(name).toString()),
        steps.stream().map(StepJson::toStep).toList(),
        run.map(StepJson::toStep),
        new Failure(kinds.apply(failure.kind), seen),
        reference.map(Reference::toReference),
        timeout);
  }
}
