package offcut.exec.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import offcut.exec.Outcome;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Step;

/**
 * Gives programs their turns on this machine's GPUs. A driver starts one process at a time, so more
 * than a few at once only slow each other down, until a healthy one looks like a hang.
 */
final class GpuQueue implements AutoCloseable {
  /**
   * While one process has initialised NVIDIA's driver, others start in about 60% of the time. It
   * makes no context, and ends with its input.
   */
  private static final List<String> HOLD_DRIVER =
      List.of(
          "python3",
          "-c",
          "import ctypes, sys; ctypes.CDLL('libcuda.so.1').cuInit(0); sys.stdin.read()");

  private static final int PROGRAMS_PER_GPU = 3;

  /** For each free turn, the variables that bind a program to its GPU. */
  private final BlockingQueue<Map<String, String>> turns = new LinkedBlockingQueue<>();

  private final boolean hasGpus;
  private Optional<Process> holder = Optional.empty();

  /** Each of the GPUs is given by the variables that bind a program to it. */
  GpuQueue(List<Map<String, String>> gpus) {
    hasGpus = !gpus.isEmpty();
    for (int i = 0; i < PROGRAMS_PER_GPU; i++) {
      turns.addAll(gpus);
    }
  }

  static GpuQueue ofThisMachine() {
    List<String> listing =
        start(List.of("nvidia-smi", "--query-gpu=uuid,name", "--format=csv,noheader")).stream()
            .flatMap(query -> query.inputReader(UTF_8).lines())
            .filter(line -> line.startsWith("GPU-"))
            .toList();
    GpuQueue queue =
        new GpuQueue(
            listing.isEmpty()
                ? VisibleGpus.ofAmd(
                    System.getenv(),
                    VisibleGpus.amdModels(Path.of("/sys/class/kfd/kfd/topology/nodes")))
                : VisibleGpus.ofNvidia(System.getenv(), listing));
    queue.holder = listing.isEmpty() ? Optional.empty() : start(HOLD_DRIVER);
    return queue;
  }

  /** Nothing if the program is not installed. */
  private static Optional<Process> start(List<String> command) {
    try {
      return Optional.of(
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start());
    } catch (IOException missing) {
      return Optional.empty();
    }
  }

  /** Waits for a turn, and runs the step on that turn's GPU. */
  Outcome run(Step step, Task<Step, Outcome> runner) throws IOException, InterruptedException {
    if (!hasGpus) {
      return runner.on(step);
    }
    Map<String, String> binding = turns.take();
    try {
      return runner.on(step.setting(binding));
    } finally {
      turns.add(binding);
    }
  }

  @Override
  public void close() {
    holder.ifPresent(Process::destroy);
  }
}
