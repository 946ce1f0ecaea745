package offcut.pipeline;

import java.util.concurrent.FutureTask;
import offcut.core.Source;
import offcut.names.Demands;
import offcut.names.Program;
import offcut.passes.Layout;
import offcut.search.Tester;
import offcut.syntax.Lexer;
import org.jspecify.annotations.Nullable;

/** Parses a large source while its first test runs and the other cores have nothing to do. */
final class HeadStart {
  private static final long STACK_BYTES = 256L << 20;
  private static final Demands UNKNOWN = new Demands(true, true, false);

  private record Parsing(Source source, FutureTask<Program> task) {}

  private @Nullable Parsing parsing;

  void parse(Source source) {
    if ((parsing != null && (!parsing.task.isDone() || parsing.source.text().equals(source.text())))
        || Lexer.size(source.text()).tokens() > Chunking.GIGANTIC) {
      return;
    }
    parsing = new Parsing(source, new FutureTask<>(() -> inPlainLayout(source)));
    Thread thread = new Thread(null, parsing.task, "head start", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
  }

  /** The source in plain layout, as a program under demands that are yet to be set. */
  Program plain(Source source) throws InterruptedException {
    Parsing started = parsing;
    // The tree of a large input must not outlive its use.
    parsing = null;
    return started != null && source.equals(started.source)
        ? Tester.await(started.task)
        : inPlainLayout(source);
  }

  private static Program inPlainLayout(Source source) {
    Program program = new Program(source.apply(Layout.plain(source)), UNKNOWN);
    program.needs();
    return program;
  }
}
