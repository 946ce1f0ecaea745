package offcut.pipeline;

import java.io.IOException;

/** Work on the search, which may be done a second time or be interrupted. */
@FunctionalInterface
interface Stage {
  void run() throws IOException, InterruptedException;
}
