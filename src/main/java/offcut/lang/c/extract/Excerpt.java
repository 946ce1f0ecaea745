package offcut.lang.c.extract;

import java.util.List;
import java.util.Optional;
import offcut.lang.c.names.FunctionDecl;

/** A part of a program, which can be written as a small program of its own. */
interface Excerpt {
  /** Nothing if none of it is left, or if it does not suit its harness. */
  Optional<Draft> write(Repairs repairs);

  /** Whether its code is compiled for a device, which rejects some code that the host accepts. */
  boolean isForDevice();

  /** The excerpts to try next, if this one holds more than a single suspect. */
  List<Excerpt> halves();

  /** The function that is at fault if this excerpt fails, where that follows. */
  Optional<FunctionDecl> culprit();
}
