package offcut.lang.api;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import offcut.core.Source;
import offcut.toolchain.Compiler;

/** A language's modules, which a build precompiles from sources that the command does not name. */
public interface Modules {
  /** A quick look at a text, before any compiler is asked. */
  boolean areImportedBy(String text);

  /**
   * The source of each module that a text needs, by its name, and each after those that it imports.
   */
  Map<String, Path> sourcesFor(String text, Compiler compiler) throws InterruptedException;

  /** The source with its modules pasted in, if it has any that can be. */
  Optional<Source> pasteInto(Source source, Compiler compiler) throws InterruptedException;
}
