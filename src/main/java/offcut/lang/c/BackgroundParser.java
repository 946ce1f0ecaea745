package offcut.lang.c;

import static java.util.concurrent.TimeUnit.SECONDS;
import static offcut.exec.ParallelExecutor.await;
import static offcut.exec.ParallelExecutor.threads;

import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.c.analysis.OffloadModel;
import offcut.lang.c.edit.Layout;
import offcut.lang.c.names.Program;
import offcut.lang.c.slice.DependencyGraph;
import offcut.lang.c.syntax.Lexer;
import org.jspecify.annotations.Nullable;

/** Parses a large source while its first test runs, when the other cores have nothing to do. */
final class BackgroundParser {
  /** The real constraints are known only after the first test, and do not change the parse. */
  private static final Constraints UNKNOWN = new Constraints(true, true, false);

  /** One parse at a time, on a thread that ends when idle. */
  private final ExecutorService thread =
      new ThreadPoolExecutor(0, 1, 0, SECONDS, new LinkedBlockingQueue<>(), threads("parser"));

  private @Nullable Source started;
  private @Nullable Future<Program> parse;

  /** Starts on this source, in place of any other. */
  synchronized void start(Source source) {
    if (!source.equals(started) && Lexer.size(source.text()).tokens() <= mostTokens(source)) {
      forget();
      started = source;
      parse = thread.submit(() -> inPlainLayout(source));
    }
  }

  /**
   * A source that is mostly a library may take half the heap. One parse finds the user's code in
   * it, while each chunk that is deleted costs a whole compile.
   */
  private static long mostTokens(Source source) {
    long fitting = Runtime.getRuntime().maxMemory() / 2 / ChunkDeleter.BYTES_PER_TOKEN;
    return Math.max(ChunkDeleter.GIGANTIC, source.hasLibrary() ? fitting : 0);
  }

  /** The source without comments and line markers, parsed, if it was started on. */
  synchronized Optional<Program> peek(Source source) throws InterruptedException {
    return parse != null && source.equals(started) ? Optional.of(await(parse)) : Optional.empty();
  }

  /** Like {@link #peek}, but parses any other source now, and forgets the parse. */
  synchronized Program take(Source source) throws InterruptedException {
    Optional<Program> parsed = peek(source);
    forget();
    return parsed.orElseGet(() -> inPlainLayout(source));
  }

  /** Frees the tree, which for a large input takes most of offcut's memory. */
  synchronized void forget() {
    if (parse != null) {
      parse.cancel(false);
    }
    started = null;
    parse = null;
  }

  private static Program inPlainLayout(Source source) {
    Program program = new Program(source.apply(Layout.plain(source)), UNKNOWN);
    // The first cut needs these analyses, and the program keeps them.
    DependencyGraph.of(program);
    OffloadModel.of(program);
    return program;
  }
}
