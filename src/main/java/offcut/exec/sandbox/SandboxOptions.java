package offcut.exec.sandbox;

import java.nio.file.Path;
import java.util.List;

/**
 * Whether compilers and candidate programs are confined.
 *
 * @param writable the user's folders that they may change all the same
 */
public record SandboxOptions(boolean confines, List<Path> writable) {
  public static final SandboxOptions DEFAULT = new SandboxOptions(true, List.of());
}
