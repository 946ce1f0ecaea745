package offcut.exec;

import java.io.IOException;

/** A place where tests run: this machine, or a cluster's nodes. */
public interface Site extends Runner, AutoCloseable {
  /** How many tests it can run at once. */
  int cores();

  @Override
  void close() throws IOException;
}
