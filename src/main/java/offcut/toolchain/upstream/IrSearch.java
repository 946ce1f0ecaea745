package offcut.toolchain.upstream;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.stream.Stream;

/** The outcome of moving a failure from a compiler to the IR that it makes. */
public sealed interface IrSearch {
  /** IR, one char for each byte, and the tool with its flags that fails on it. */
  record Found(String ir, List<String> tool, List<String> afterFile) implements IrSearch {
    /** The tool's command line for IR in this file. */
    public List<String> on(String file) {
      return Streams.concat(tool.stream(), Stream.of(file), afterFile.stream()).toList();
    }
  }

  /** Why there is none, as a sentence in Markdown. */
  record None(String reason) implements IrSearch {}
}
