package offcut.triage.cmake;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Map;
import offcut.core.ShellWords;
import offcut.exec.Observation;
import offcut.triage.survey.SurveyRunner;

/** One run of a test in a scratch folder, and what CTest would make of it. */
record TestRun(Observation observed, CTest.Result result) {
  private static final int LAST_PLAIN_STATUS = 128;

  /** How xargs exits if its command exits with a status other than 0, and not by a signal. */
  private static final List<Integer> XARGS_SAW_EXIT = List.of(123, 124);

  /**
   * Runs the test's line.
   *
   * @param copies the files to put in the scratch folder, by name
   * @param below the folder in that to run in, or the empty string
   */
  static TestRun of(
      CTest test, List<String> line, Map<String, String> copies, String below, SurveyRunner runner)
      throws InterruptedException {
    Observation observed = run(test, line, copies, below, runner);
    CTest.Result result =
        observed.wasStopped() ? CTest.Result.FAILED : test.resultOfExit(observed.last());
    if (result != CTest.Result.FAILED && observed.status() > LAST_PLAIN_STATUS) {
      // Java gives 134 for both SIGABRT and exit(134), as a shell does. xargs tells them apart.
      Observation again = run(test, behind(List.of("xargs"), line), copies, below, runner);
      result = XARGS_SAW_EXIT.contains(again.status()) ? result : CTest.Result.FAILED;
    }
    return new TestRun(observed, result);
  }

  private static Observation run(
      CTest test, List<String> line, Map<String, String> copies, String below, SurveyRunner runner)
      throws InterruptedException {
    String folder = ShellWords.quote("./" + below);
    String enter = below.isEmpty() ? "" : "mkdir -p " + folder + " && cd " + folder + " && ";
    // CTest's expressions see both streams in the order in which they were written.
    List<String> shell =
        ShellWords.inShell(enter + "exec \"$@\" 2>&1", line.toArray(String[]::new));
    List<String> words = test.readsOutput() || !below.isEmpty() ? shell : line;
    return runner.run(Map.of(), copies, List.of(runner.program(words, test.timeout())));
  }

  private static List<String> behind(List<String> wrapper, List<String> line) {
    return ImmutableList.<String>builder().addAll(wrapper).addAll(line).build();
  }
}
