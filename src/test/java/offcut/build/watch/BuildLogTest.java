package offcut.build.watch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Reading the records of a build, and telling the step that has ended it. */
class BuildLogTest {
  private static String start(String id, String parent, String program) {
    return String.join(
            "\0",
            program.equals("cc") ? "tool" : "start",
            id,
            parent,
            "0",
            "/p",
            "/bin/" + program,
            "1",
            id,
            "2",
            "A=b=c",
            "MAKELEVEL=1")
        + "\0";
  }

  private static String exit(String id, int status) {
    return "exit\0" + id + "\0" + status + "\0";
  }

  /** One byte at a time, as a log that is being written may come. */
  private static BuildLog log(String... records) {
    BuildLog log = new BuildLog();
    String.join("", records).chars().forEach(one -> log.read(Character.toString(one)));
    return log;
  }

  private static List<String> ids(List<BuildProcess> processes) {
    return processes.stream().map(BuildProcess::id).toList();
  }

  @Test
  void aStepHasTheVariablesInWhichItDiffersFromTheUser() {
    BuildProcess tool = log(start("a", "0", "cc")).tools().get(0);
    assertEquals(
        List.of("env", "--unset=GONE", "A=b=c"),
        tool.words(Map.of("GONE", "1", "PWD", "/")).subList(0, 3));
    assertEquals(2, tool.words(Map.of("A", "b=c")).size());
  }

  @Test
  void theStepAfterWhichNothingStartsComesFirstAndAForgivenOneNotAtAll() {
    BuildLog log =
        log(
            start("make", "0", "make"),
            start("configure", "make", "sh"),
            start("forgiven", "configure", "cc") + exit("forgiven", 1) + exit("configure", 0),
            start("probe", "make", "cc") + exit("probe", 1),
            start("good", "make", "cc") + exit("good", 0),
            start("killed", "make", "cc") + exit("make", 2));
    assertEquals(List.of("killed", "probe"), ids(log.fatal()));
    assertEquals(List.of("make"), ids(log.outermostMakes()));
  }

  @Test
  void onlyAPipelineHidesAFailure() {
    String piped =
        start("a", "sh", "cc") + start("grep", "sh", "grep") + exit("a", 1) + exit("grep", 0);
    String plain = start("b", "sh", "cc") + exit("b", 1) + start("rm", "sh", "rm") + exit("rm", 0);
    assertEquals(
        List.of("a"),
        ids(log(start("sh", "0", "sh"), piped, plain, exit("sh", 0)).hiddenByPipes()));
  }
}
