package offcut.triage.cmake;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import offcut.build.BuildStep.Link;
import offcut.build.LinkOpener;
import offcut.exec.Observation;
import offcut.exec.Step;
import offcut.oracle.FailureCategory;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.triage.survey.FailingCase;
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
    Observation linked = project.link(link);
    return linked.succeeded() ? SurveyResult.sum(List.of()) : ofFailure(nameOf(link), link, linked);
  }

  static String nameOf(Link link) {
    return "the link of " + link.output().getFileName();
  }

  /** Finds the members that a failing link needs, on offcut's own copies of them. */
  SurveyResult ofFailure(String name, Link link, Observation linked)
      throws IOException, InterruptedException {
    Optional<Command> command =
        LinkOpener.open(link, project)
            .takenIn(linked.output())
            .failingPart(Diagnosis.of(linked), runner.runner(), runner.executor().jobs())
            .filter(part -> !part.withSources().isEmpty())
            .map(
                part ->
                    part.command(part.withSources(), requireNonNull(link.output().getParent())));
    FailingCase failure =
        FailingCase.of(name, linked, Step.Role.TOOL)
            .reducedBy(
                command.stream().map(own -> runner.compiling(own, Optional.empty())).toList());
    SurveyResult result =
        SurveyResult.of(
            FamilyTable.showsCrash(linked.output())
                ? failure
                : failure.as(FailureCategory.LINK_ERROR));
    return command.isEmpty() ? result : toolchain.ofBuild(result, command.get(), linked);
  }
}
