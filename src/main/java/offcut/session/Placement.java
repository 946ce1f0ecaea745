package offcut.session;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import offcut.exec.local.Launcher;
import offcut.exec.sandbox.SandboxOptions;

/**
 * Where tests run.
 *
 * @param slurm the arguments with which to ask for an allocation, if tests go to Slurm
 * @param sandbox nothing if no option changes the default
 */
public record Placement(
    Optional<Launcher> launcher,
    Optional<Path> workFolder,
    Optional<List<String>> slurm,
    Optional<SandboxOptions> sandbox) {
  public static final Placement HERE =
      new Placement(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

  /** A later invocation replaces the place and the sandbox each only if it has options for it. */
  Placement over(Placement earlier) {
    boolean moves = launcher.isPresent() || workFolder.isPresent() || slurm.isPresent();
    Placement place = moves ? this : earlier;
    return new Placement(
        place.launcher, place.workFolder, place.slurm, sandbox.or(earlier::sandbox));
  }
}
