package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs offcut on a real Slurm with two nodes. */
class ClusterIT {
  private static final String CLUSTER = Path.of("scripts/local-slurm").toAbsolutePath().toString();

  /** A test that logs its node and step, and stays on its fifth run until it is ended. */
  private static final String STALLING_TEST =
      """
      echo "$SLURMD_NODENAME $SLURM_JOB_ID.$SLURM_STEP_ID" >>"$HERE/log"
      if [ "$(wc -l <"$HERE/log")" -ge 5 ] && mkdir "$HERE/once" 2>/dev/null; then
        echo $$ >"$HERE/pid"
        echo "$SLURM_JOB_ID.$SLURM_STEP_ID" >"$HERE/stalled"
        exec sleep 600
      fi
      gcc-12 -O1 -fopenacc -S a.c 2>&1 | grep -q 'internal compiler error'
      """;

  private Offcut offcut;

  @BeforeEach
  void writeTheCase(@TempDir Path folder) throws IOException {
    offcut = new Offcut(folder);
    offcut.write("a.c", Offcut.ARRAY_REDUCTION);
    offcut.script("test.sh", STALLING_TEST);
  }

  /** Runs shell lines beside a cluster, and checks that they leave no job or work folder. */
  private Offcut.Run onCluster(String lines) throws Exception {
    offcut.script(
        "user.sh",
        """
        export HERE="$PWD" PATH="$(dirname "$1"):$PATH"
        await() { timeout 60 sh -c "until $1; do sleep 0.05; done" || echo "never: $1" >>never; }
        : >never
        %s
        status=$?
        await '[ -z "$(squeue --noheader)" ]'
        exit $status
        """
            .formatted(lines));
    Offcut.Run run = offcut.execute("env NODES=2", CLUSTER, "./user.sh", Offcut.LAUNCHER);
    assertEquals("", offcut.read("never"), run.err());
    return run;
  }

  private void assertReduced(Offcut.Run run) throws IOException {
    assertEquals(0, run.status(), run.err());
    assertFalse(offcut.read("out/reduced.c").contains("unrelated"));
    assertTrue(offcut.read("out/reduced.c").contains("reduction"));
  }

  @Test
  void asksForAnAllocationAndFindsTheLocalSignature() throws Exception {
    assertReduced(
        onCluster(
            "offcut -o out --slurm-args '-p local -n 2 -t 5' --compilers gcc-12 -- "
                + Offcut.GCC
                + " a.c"));
    assertEquals(
        "internal compiler error: Segmentation fault",
        offcut.json("out/report.json").get("signature").asText());
    assertTrue(offcut.read("out/report.md").contains("internal compiler error"));
    assertEquals(Map.of(), offcut.snapshot("tmp"));
  }

  @Test
  void usesEveryNodeOfItsAllocationAndRepeatsTheTestsOfACancelledWorker() throws Exception {
    Offcut.Run run =
        onCluster(
            """
            salloc -N2 offcut -o out --slurm --no-report --timeout 300 ./test.sh a.c &
            await '[ -s stalled ]'
            scancel "$(cat stalled)"
            wait $!""");
    assertReduced(run);
    assertTrue(run.err().contains("is lost; its tests run again"), run.err());
    List<String> workers = offcut.read("log").lines().distinct().sorted().toList();
    assertEquals(
        3, workers.size(), "a step for each node, and one in place of the lost: " + workers);
    assertTrue(workers.get(0).startsWith("node1 ") && workers.get(2).startsWith("node2 "));
    assertFalse(Offcut.isRunning(offcut.read("pid").strip()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "offcut $ARGS &",
        "salloc -N2 offcut $ARGS &",
        "sbatch -N2 -e .err -o /dev/null --open-mode=append --wrap \"exec offcut $ARGS\" >/dev/null &"
      })
  void theEndOfTheJobLeavesARunThatResumes(String start) throws Exception {
    Offcut.Run run =
        onCluster(
            """
            ARGS='-o out --slurm --no-report --timeout 300 ./test.sh a.c'
            exec 2>>.err
            %s
            await '[ -s stalled ]'
            scancel "$(cut -d. -f1 stalled)"
            await 'grep -q "Go on with: offcut resume out" .err'
            await '[ -z "$(squeue --noheader)" ]'
            offcut resume out"""
                .formatted(start));
    assertReduced(run);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  void aSignalLeavesNoJobAndNoTest(String signal) throws Exception {
    Offcut.Run run =
        onCluster(
            """
            offcut -o out --slurm --timeout 300 ./test.sh a.c &
            await '[ -s stalled ]'
            kill -%s $!
            await "! grep -qs sleep /proc/$(cat pid)/cmdline"
            wait $!"""
                .formatted(signal));
    assertEquals(signal.equals("TERM") ? 143 : 137, run.status(), run.err());
  }

  @Test
  void aJobThatStillWaitsIsWithdrawn() throws Exception {
    Offcut.Run run =
        onCluster(
            """
            offcut -o out --slurm-args --begin=now+600 ./test.sh a.c &
            await 'squeue | grep -q PD'
            kill -KILL $!
            wait $!""");
    assertEquals(137, run.status(), run.err());
  }

  @Test
  void aStopInTheQueueLeavesAScript() throws Exception {
    Offcut.Run run =
        onCluster("offcut -o out --max-time 1 --slurm-args --begin=now+600 ./test.sh a.c");
    assertEquals(0, run.status(), run.err());
    offcut.shell("rm a.c && out/repro.sh");
  }

  @Test
  void slurmsRefusalIsPassedOn() throws Exception {
    Offcut.Run run = onCluster("offcut -o out --slurm-args '-p nowhere' ./test.sh a.c");
    assertEquals(2, run.status());
    assertTrue(run.err().contains("invalid partition"), run.err());
    assertFalse(Files.exists(offcut.folder().resolve("out")));
  }

  @Test
  void workersConfineProgramsAndTakeNoGpuOptionsFromTheJob() throws Exception {
    offcut.write("box/data", "mine");
    offcut.write("b.c", "int unrelated;\nint main(void) { return 7; }\n");
    // As in coreutils 8.30.
    offcut.script(
        "old/env", "case $1 in --default-signal*) exit 125;; esac; exec /usr/bin/env \"$@\"");
    Offcut.Run run =
        onCluster(
            """
            PATH="$HERE/old:$PATH" SLURM_GPUS=8 SLURM_NTASKS_PER_GPU=2 offcut -o out --slurm-args -n1 \\
              --anyway --no-report --only delete-unused --run 'rm "$HERE/box/data" && ./a.out' -- gcc-12 b.c""");
    assertEquals(0, run.status(), run.err());
    assertFalse(offcut.read("out/reduced.c").contains("unrelated"));
    assertEquals(Map.of("data", "mine"), offcut.snapshot("box"));
    assertTrue(run.err().contains("/box, so each run gets a private copy"), run.err());
  }

  @Test
  void srunServesAsALauncher() throws Exception {
    assertReduced(
        onCluster(
            "salloc -n2 offcut -o out --no-report --only delete-unused --launcher 'srun -n1' -- "
                + Offcut.GCC
                + " a.c"));
  }

  @Test
  void triageRunsOnTheNodes() throws Exception {
    offcut.write("cases/crash.c", Offcut.ARRAY_REDUCTION);
    offcut.write("cases/fine.c", "int fine;\n");
    offcut.script(
        "bin/gcc-12", "echo \"$SLURMD_NODENAME\" >>\"$HERE/log\"; exec /usr/bin/gcc-12 \"$@\"");
    Offcut.Run run =
        onCluster(
            "salloc -N2 offcut triage --slurm --allow-write . --no-report -o out cases -- \"$HERE/bin/gcc-12\" -O1 -fopenacc -S {}");
    assertEquals(0, run.status(), run.err());
    assertFalse(offcut.read(offcut.find("out", "reduced.c")).contains("unrelated"));
    assertTrue(offcut.read("log").lines().toList().containsAll(List.of("node1", "node2")));
  }
}
