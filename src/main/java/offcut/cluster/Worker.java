package offcut.cluster;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import offcut.core.Refusal;
import offcut.exec.LocalRunner;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Workplace;

/** The program on a node. It runs the tests that come in on its input, until that closes. */
public final class Worker {
  private static final Set<Integer> ENDED_FROM_OUTSIDE = Set.of(128 + 9, 128 + 15);
  private static final long GRACE_MILLIS = 1000;

  private final LocalRunner runner;
  private final Wire wire;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<Long, Future<?>> running = new ConcurrentHashMap<>();
  private volatile boolean isEnding;

  private Worker(LocalRunner runner, Wire wire) {
    this.wire = wire;
    this.runner = runner;
  }

  public static void main(String[] arguments) throws IOException {
    Wire wire = new Wire(System.in, System.out);
    try (LocalRunner runner = new LocalRunner(wire.receive(Workplace.class).orElseThrow())) {
      Worker worker = new Worker(runner, wire);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> worker.isEnding = true));
      for (Optional<Wire.Order> order = wire.receive(Wire.Order.class);
          order.isPresent();
          order = wire.receive(Wire.Order.class)) {
        worker.take(order.get());
      }
      worker.isEnding = true;
    } catch (Refusal refusal) {
      System.err.println(refusal.getMessage());
    }
    System.exit(0);
  }

  private void take(Wire.Order order) {
    if (order.request().isEmpty()) {
      Optional.ofNullable(running.remove(order.id())).ifPresent(test -> test.cancel(true));
      return;
    }
    running.values().removeIf(Future::isDone);
    running.put(order.id(), threads.submit(() -> answer(order.id(), order.request().get())));
  }

  private boolean answer(long id, Request request) throws IOException, InterruptedException {
    Wire.Reply reply;
    try {
      Observation observed = runner.run(request);
      if (maySufferFromSlurm(request, observed)) {
        Thread.sleep(GRACE_MILLIS);
      }
      reply = new Wire.Reply(id, Optional.of(observed), "");
    } catch (IOException | RuntimeException failure) {
      reply = new Wire.Reply(id, Optional.empty(), Refusal.causeOf(failure));
    }
    if (!isEnding) {
      wire.send(reply);
    }
    return true;
  }

  /**
   * Slurm ends a step by signalling all its processes, and a test may get that before the worker
   * does.
   */
  private static boolean maySufferFromSlurm(Request request, Observation observed) {
    boolean wasDecided =
        request
            .steps()
            .get(observed.outcomes().size() - 1)
            .decisive()
            .filter(text -> Pattern.compile(text).matcher(observed.last().said()).find())
            .isPresent();
    return ENDED_FROM_OUTSIDE.contains(observed.status()) && !wasDecided;
  }
}
