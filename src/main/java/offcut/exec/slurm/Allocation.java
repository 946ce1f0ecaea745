package offcut.exec.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static offcut.core.OffcutException.require;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.OffcutException;
import offcut.exec.Executables;
import offcut.exec.ParallelExecutor;

/**
 * The Slurm job that offcut runs in, or one that it has asked for and holds until it ends.
 *
 * @param environment the variables by which srun knows the job
 * @param holder the shell that runs salloc, if offcut asked for the job
 */
public record Allocation(Map<String, String> environment, Optional<Process> holder)
    implements AutoCloseable {
  private static final String GRANTED = "offcut: granted";
  private static final int MOST_TASKS_BY_DEFAULT = 16;
  private static final Pattern SIZE =
      Pattern.compile("-[nNc].*|--(ntasks|nodes|cpus-per|exclusive|nodelist).*|-w.*");

  /** Cancels the job, granted or waiting, when its input closes, as it does however offcut ends. */
  private static final String HOLDER =
      """
      trap '' INT TERM HUP
      name=$1; shift
      (trap - INT TERM HUP; exec salloc --kill-command "$@" --job-name="$name" sh -c 'env | grep ^SLURM_; echo offcut: granted; exec sleep infinity') </dev/null 2>&1 &
      exec >/dev/null 2>&1
      cat
      kill -HUP $!
      scancel --user="$(id -un)" --name="$name"
      wait
      """;

  /** One node, with the cores that the job has on it. */
  record Node(String name, int cores) {}

  public static Allocation get(
      List<String> arguments, Optional<Integer> tasks, Consumer<String> notes)
      throws IOException, InterruptedException {
    require(Executables.find("srun").isPresent(), "--slurm needs Slurm's srun on PATH.");
    if (System.getenv("SLURM_JOB_ID") != null) {
      return new Allocation(System.getenv(), Optional.empty());
    }
    String name = "offcut-" + UUID.randomUUID().toString().substring(0, 8);
    List<String> command = Lists.newArrayList("setsid", "sh", "-c", HOLDER, "offcut-holder", name);
    if (arguments.stream().noneMatch(SIZE.asMatchPredicate())) {
      int cores = Runtime.getRuntime().availableProcessors();
      command.add("--ntasks=" + tasks.orElse(Math.min(MOST_TASKS_BY_DEFAULT, cores)));
    }
    command.addAll(arguments);
    Process holder = new ProcessBuilder(command).redirectErrorStream(true).start();
    try {
      // A read cannot be interrupted, and the wait in the queue must end when offcut is stopped.
      return ParallelExecutor.await(
          ParallelExecutor.READERS.submit(() -> grantedTo(holder, notes)));
    } catch (InterruptedException stop) {
      holder.getOutputStream().close();
      throw stop;
    }
  }

  private static Allocation grantedTo(Process holder, Consumer<String> notes) throws IOException {
    BufferedReader output = holder.inputReader(UTF_8);
    Map<String, String> environment = new HashMap<>();
    List<String> errors = new ArrayList<>();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.equals(GRANTED)) {
        return new Allocation(environment, Optional.of(holder));
      } else if (line.matches("SLURM_\\w+=.*")) {
        int equals = line.indexOf('=');
        environment.put(line.substring(0, equals), line.substring(equals + 1));
      } else if (line.contains("queued and waiting")) {
        notes.accept(line);
      } else {
        errors.add(line);
      }
    }
    holder.getOutputStream().close();
    throw OffcutException.badInput(
        "Slurm gave no allocation; check --slurm-args: " + String.join(" ", errors));
  }

  String id() {
    return environment.getOrDefault("SLURM_JOB_ID", "");
  }

  List<Node> nodes() throws IOException {
    String list = environment.getOrDefault("SLURM_JOB_NODELIST", "");
    List<String> names = ask("scontrol", "show", "hostnames", list).orElse("").lines().toList();
    List<Integer> cores = cores(environment.getOrDefault("SLURM_JOB_CPUS_PER_NODE", ""));
    String job = "job " + id() + ", which SLURM_JOB_ID says that offcut runs in.";
    require(!names.isEmpty() && names.size() == cores.size(), "Slurm names no nodes for " + job);
    return Streams.zip(names.stream(), cores.stream(), Node::new).toList();
  }

  /** Reads a list such as 72(x2),36. */
  static List<Integer> cores(String list) {
    List<Integer> cores = new ArrayList<>();
    for (Matcher run = Pattern.compile("(\\d+)(?:\\(x(\\d+)\\))?").matcher(list); run.find(); ) {
      int nodes = run.group(2) == null ? 1 : Integer.parseInt(run.group(2));
      cores.addAll(Collections.nCopies(nodes, Integer.valueOf(run.group(1))));
    }
    return cores;
  }

  /** A controller that does not answer is no sign that the job is over. */
  boolean isOver() throws IOException {
    Optional<String> state = ask("squeue", "--noheader", "--format=%T", "--jobs=" + id());
    return state.isPresent() && !state.get().strip().matches("RUNNING|SUSPENDED|CONFIGURING");
  }

  private static Optional<String> ask(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
    String answer = new String(process.getInputStream().readAllBytes(), UTF_8);
    return Optional.of(answer).filter(text -> process.onExit().join().exitValue() == 0);
  }

  @Override
  public void close() throws IOException {
    if (holder.isPresent()) {
      holder.get().getOutputStream().close();
      holder.get().onExit().completeOnTimeout(holder.get(), 10, TimeUnit.SECONDS).join();
    }
  }
}
