package offcut.triage.cmake;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.toolchain.CompilationDatabase;
import offcut.toolchain.command.Command;
import offcut.triage.survey.Survey;
import offcut.triage.survey.SurveyResult;
import offcut.triage.survey.SurveyRunner;
import offcut.triage.survey.ToolchainCheck;

/**
 * The entries of a build's compilation database, its links, and its CTest tests if asked.
 *
 * @param reference a good build of the same project
 */
public record BuildSurvey(Path build, boolean runsTests, Optional<Path> reference)
    implements Survey {
  @Override
  public SurveyResult take(SurveyRunner runner) throws IOException, InterruptedException {
    Project project = new Project(build, "tested", runner);
    Optional<Project> good = reference.map(other -> new Project(other, "reference", runner));
    List<CTest> listed = runsTests ? TestList.of(build, runner) : List.of();
    List<CTest> goodTests =
        reference.isPresent() ? TestList.of(reference.get(), runner) : List.of();
    ToolchainCheck toolchain = new ToolchainCheck(runner);

    SurveyResult compiles =
        toolchain.requireWorking(
            runner.tryEach(
                "compiling",
                project.entries,
                project::nameOf,
                entry -> compile(entry, project, toolchain, runner)));

    List<CTest> tests =
        runner.executor().map(listed, project::testsFor).stream().flatMap(List::stream).toList();
    List<CTest> prepared = Fixtures.attach(tests, project);
    TestTracer tracer = new TestTracer(project, good, goodTests, toolchain, runner);
    SurveyResult runs = runner.tryEach("testing", prepared, CTest::name, tracer::tryTest);
    if (project.commands().isEmpty()) {
      runner
          .progress()
          .note(
              "No files of CMake or Ninja say how this build links, so only its compiles are tried.");
    }
    SurveyResult links =
        runner.tryEach(
            "linking",
            project.untriedLinks(),
            LinkSurvey::nameOf,
            new LinkSurvey(project, toolchain, runner)::tryLink);
    // A compile that fails is worth reducing even if no program can be linked or run.
    boolean hasOtherFailures = !compiles.failures().isEmpty();
    return SurveyResult.sum(
        List.of(compiles, hasOtherFailures ? runs : toolchain.requireWorking(runs), links));
  }

  private SurveyResult compile(
      CompilationDatabase.Entry entry,
      Project project,
      ToolchainCheck toolchain,
      SurveyRunner runner)
      throws IOException, InterruptedException {
    Command command = entry.command();
    Executables.requireCompiler(command.program());
    // The project keeps the object, for the links.
    Observation observed = project.compile(command);
    SurveyResult result = runner.ofCompile(project.nameOf(entry), command, observed);
    return toolchain.ofBuild(result, command, observed);
  }
}
