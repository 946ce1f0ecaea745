package offcut.report;

import java.util.Map;
import offcut.core.Source;
import offcut.names.Demands;
import offcut.oracle.Finding;
import offcut.toolchain.Command;

/**
 * The result that a report is about.
 *
 * @param name its file's name in the output folder
 * @param environment the variables that steer offload runtimes
 * @param rate the share of runs in which it fails
 */
public record Specimen(
    Source source,
    String name,
    Finding finding,
    Demands demands,
    Map<String, String> environment,
    double rate) {
  Command command() {
    return finding.command().orElseThrow();
  }
}
