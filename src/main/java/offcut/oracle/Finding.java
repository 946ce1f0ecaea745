package offcut.oracle;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import offcut.exec.Step;
import offcut.toolchain.Command;
import offcut.toolchain.Failure;
import offcut.toolchain.ForcedIncludes;

/**
 * A failure as a person would run it.
 *
 * @param command the failing compile; there is none where a test script decides
 * @param reference the good compile, for the failure of a program
 */
public record Finding(
    Optional<Command> command, Optional<Command> reference, Reproducer reproducer) {
  public String signature() {
    return reproducer.expectation().signature();
  }

  /** The compile of a result of this name, or the test. */
  public List<String> arguments(String resultName) {
    return command
        .map(compile -> compile.on(resultName))
        .orElse(reproducer.steps().get(0).arguments());
  }

  /** The same test with another failing compile. */
  public Finding compiling(Command other) {
    return new Finding(
        Optional.of(other), reference, reproducer.compiling(List.of(other.arguments())));
  }

  /**
   * The same test with another good compile, and without the guards, which are about the source.
   */
  public Finding referringTo(Command other) {
    return new Finding(
        command,
        Optional.of(other),
        reproducer.withReference(
            reproducer
                .reference()
                .map(
                    old ->
                        new Reference(
                            old.compile().running(other.on(reproducer.fileName())),
                            old.run(),
                            List.of(),
                            old.comparison(),
                            false))));
  }

  public Finding with(Reproducer other) {
    return new Finding(command, reference, other);
  }

  /** The failure of a compile, where offcut inferred it. */
  public Optional<Failure> failure() {
    return reproducer.expectation() instanceof Expectation.SameFailure same
        ? Optional.of(same.original())
        : Optional.empty();
  }

  /** The same test, where the reference's builds do not force in any header either. */
  public Finding unforced() {
    UnaryOperator<Step> bare =
        step -> step.isProgram() ? step : step.running(ForcedIncludes.without(step.arguments()));
    return new Finding(
        command,
        reference.map(ForcedIncludes::without),
        reproducer.withReference(
            reproducer
                .reference()
                .map(
                    old ->
                        new Reference(
                            bare.apply(old.compile()),
                            old.run(),
                            old.guards().stream()
                                .map(steps -> steps.stream().map(bare).toList())
                                .toList(),
                            old.comparison(),
                            old.widensMappings()))));
  }
}
