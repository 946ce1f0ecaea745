package offcut.exec.local;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import offcut.exec.sandbox.SandboxOptions;

/** Sites for the tests that run real tools. */
public final class Sites {
  private Sites() {}

  public static LocalSite local() throws IOException {
    return new LocalSite(
        new SiteOptions(1, Map.of(), Optional.empty(), Optional.empty(), SandboxOptions.DEFAULT),
        note -> {});
  }
}
