package offcut.toolchain.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.toolchain.command.Command;

/**
 * Lets a family run its tools beside a source.
 *
 * @param request has the source, and a step whose environment suits any tool
 */
public record Workbench(Command command, DriverJobs driver, Runner runner, Request request) {
  /** Runs a command line, and brings back the wanted file. */
  public Observation run(List<String> line, Optional<String> wanted) throws InterruptedException {
    return run(request.files(), step(line), wanted);
  }

  /** The same beside other files. */
  public Observation run(Map<String, String> files, Step step, Optional<String> wanted)
      throws InterruptedException {
    Request other = request.running(files, List.of(step));
    return runner.run(wanted.map(other::wanting).orElse(other));
  }

  public Step step(List<String> line) {
    return request.steps().get(0).running(line);
  }

  /** The tool of this name that comes with this version of the compiler. */
  public Optional<String> tool(String name) {
    List<String> candidates = new ArrayList<>();
    String program = driver.jobs().isEmpty() ? command.program() : driver.jobs().get(0).get(0);
    Executables.realPath(program)
        .ifPresent(file -> candidates.add(file.resolveSibling(name).toString()));
    driver.majorVersion().ifPresent(version -> candidates.add(name + "-" + version));
    return candidates.stream()
        .filter(tool -> Executables.find(tool).isPresent())
        .findFirst()
        .map(tool -> Executables.usualName(tool, name));
  }
}
