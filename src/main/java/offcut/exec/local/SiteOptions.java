package offcut.exec.local;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import offcut.exec.sandbox.SandboxOptions;

/**
 * How a machine runs tests.
 *
 * @param mostPrograms how many candidate programs may run at once
 * @param environment set for every step
 * @param folder where work folders go; by default under TMPDIR
 */
public record SiteOptions(
    int mostPrograms,
    Map<String, String> environment,
    Optional<Path> folder,
    Optional<Launcher> launcher,
    SandboxOptions sandbox) {}
