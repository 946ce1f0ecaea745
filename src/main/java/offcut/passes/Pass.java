package offcut.passes;

import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.names.Program;

/** Guesses edits that may keep a failure. It runs nothing and need not be right. */
@FunctionalInterface
public interface Pass {
  Stream<Edit> edits(Program program);
}
