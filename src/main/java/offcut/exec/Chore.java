package offcut.exec;

import java.io.IOException;

/** Like {@link Work}, with no result. */
@FunctionalInterface
public interface Chore {
  void run() throws IOException, InterruptedException;
}
