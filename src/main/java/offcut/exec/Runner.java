package offcut.exec;

import java.io.IOException;

/** Runs requests, from many threads at once. An interrupt ends the request's processes. */
public interface Runner {
  Observation run(Request request) throws IOException, InterruptedException;
}
