package offcut.pipeline;

import java.util.concurrent.FutureTask;
import offcut.core.Source;
import offcut.names.Demands;
import offcut.names.Program;
import offcut.passes.Layout;
import offcut.search.Tester;
import offcut.syntax.Lexer;
import org.jspecify.annotations.Nullable;

/** Parses the input while its first test runs and the other cores have nothing to do. */
final class HeadStart {
  private static final long STACK_BYTES = 256L << 20;
  private static final Demands UNKNOWN = new Demands(true, true, false);

  private final Source original;
  private @Nullable FutureTask<Program> parsing;

  HeadStart(Source original) {
    this.original = original;
    if (Lexer.size(original.text()).tokens() > Chunking.GIGANTIC) {
      return;
    }
    parsing = new FutureTask<>(() -> parse(original));
    Thread thread = new Thread(null, parsing, "head start", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
  }

  /** The source in plain layout, as a program under demands that are yet to be set. */
  Program plain(Source source) throws InterruptedException {
    FutureTask<Program> started = parsing;
    // The tree of a large input must not outlive its use.
    parsing = null;
    return started != null && source.equals(original) ? Tester.await(started) : parse(source);
  }

  private static Program parse(Source source) {
    Program program = new Program(source.apply(Layout.plain(source)), UNKNOWN);
    program.needs();
    return program;
  }
}
