package offcut.triage.cmake;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.build.Link;
import offcut.exec.Observation;
import offcut.exec.Step;
import offcut.oracle.FailureCategory;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.triage.survey.FailingCase;
import offcut.triage.survey.FailingCase.Way;
import offcut.triage.survey.SurveyResult;
import offcut.triage.survey.SurveyRunner;
import offcut.triage.survey.ToolchainCheck;

/** Tries a build's links, and traces one that fails to the sources that it needs. */
record LinkSurvey(Project project, ToolchainCheck toolchain, SurveyRunner runner) {
  /**
   * A link that passes does not count as a passed item, and one whose source fails is not listed
   * again.
   */
  SurveyResult tryLink(Link link) throws IOException, InterruptedException {
    Optional<String> obstacle = project.obstacleTo(link);
    if (obstacle.isPresent()) {
      return obstacle.get().endsWith("does not compile")
          ? SurveyResult.sum(List.of())
          : SurveyResult.skipping(nameOf(link), obstacle.get());
    }
    // Programs get an archive in the place of a shared library, under its name.
    Link own =
        link.isProgram()
            ? link
            : new Link(
                Path.of(link.output() + "-linked"), link.program(), link.flags(), link.kind());
    Observation linked = project.link(own);
    return linked.succeeded()
        ? SurveyResult.sum(List.of())
        : ofFailure(nameOf(link), link, linked, List.of());
  }

  static String nameOf(Link link) {
    return "the link of " + link.output().getFileName();
  }

  /**
   * @param otherWays to try if the members that are found do not fail by themselves
   */
  SurveyResult ofFailure(String name, Link link, Observation linked, List<Way> otherWays)
      throws IOException, InterruptedException {
    List<Way> ways = new ArrayList<>(otherWays);
    if (project.failedDeviceLinkOf(link).isEmpty()) {
      project
          .open(link)
          .failingPart(Diagnosis.of(linked), runner.runner(), runner.executor().jobs())
          .command()
          .ifPresent(command -> ways.add(0, runner.compiling(command, Optional.empty())));
    } else if (ways.isEmpty()) {
      project
          .open(link)
          .command()
          .ifPresent(command -> ways.add(runner.compiling(command, Optional.empty())));
    }
    FailingCase failure = FailingCase.of(name, linked, Step.Role.TOOL).reducedBy(ways);
    SurveyResult result =
        SurveyResult.of(
            FamilyTable.showsCrash(linked.output())
                ? failure
                : failure.as(FailureCategory.LINK_ERROR));
    return ways.isEmpty()
        ? result
        : toolchain.ofBuild(result, ways.get(ways.size() - 1).command(), linked);
  }
}
