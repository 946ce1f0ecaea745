package offcut.triage;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Refusal;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.toolchain.Command;
import offcut.toolchain.CompilationDatabase;

/**
 * The entries of a build's compilation database, and its CTest tests if asked.
 *
 * @param reference a good build of the same project
 */
public record BuildSurvey(Path build, boolean runsTests, Optional<Path> reference)
    implements Survey {
  @Override
  public Census take(Examiner examiner) throws IOException, InterruptedException {
    Project project = Project.read(build, "tested", examiner);
    Optional<Project> good = Optional.empty();
    if (reference.isPresent()) {
      good = Optional.of(Project.read(reference.get(), "reference", examiner));
    }
    List<CTest> tests = runsTests ? CTest.list(build, examiner) : List.of();
    List<CTest> goodTests =
        good.isPresent() ? CTest.list(reference.orElseThrow(), examiner) : List.of();
    examiner.progress().stage("compiling");
    List<Census> parts =
        new ArrayList<>(
            examiner.crew().map(project.entries(), entry -> examine(entry, project, examiner)));
    examiner.progress().stage("testing");
    TestTracer tracer = new TestTracer(project, good, goodTests, examiner);
    parts.addAll(
        examiner
            .crew()
            .map(
                tests,
                test -> {
                  try {
                    return tracer.examine(test);
                  } catch (Refusal refusal) {
                    return Census.skipping(test.name(), refusal.unlessFault());
                  }
                }));
    return Census.sum(parts);
  }

  private Census examine(CompilationDatabase.Entry entry, Project project, Examiner examiner)
      throws IOException, InterruptedException {
    String name = project.nameOf(entry);
    try {
      Command command = entry.command();
      Executables.requireCompiler(command.program());
      Observation observed =
          runsTests ? project.compile(command) : examiner.compile(command, Map.of(), List.of());
      return observed.succeeded()
          ? Census.PASSED
          : Census.of(examiner.ofCompile(name, command, observed));
    } catch (Refusal refusal) {
      return Census.skipping(name, refusal.unlessFault());
    }
  }
}
