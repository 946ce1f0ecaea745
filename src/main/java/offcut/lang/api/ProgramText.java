package offcut.lang.api;

import java.util.List;
import java.util.Optional;
import offcut.core.Edit;
import offcut.core.Finding;
import offcut.core.Source;
import offcut.lang.lower.Lowered;

/** What the checker asks of a language about one source of a program. */
public interface ProgramText {
  /**
   * Turns the directives and kernel launches of a preprocessed source into calls of the checker's
   * runtime.
   *
   * @throws Lowered.Unsupported if it has something that the checker does not model
   */
  Lowered lower(String text, String file, Lowered.Program program);

  /** The defects that show in a source's text, and that no run would show. */
  default List<Finding> inspect(String text, String file, boolean isCpp) {
    return List.of();
  }

  /** The source with an expression that {@link #inspect} has found evaluated in either order. */
  default List<String> inEitherOrder(String text, int line, boolean isCpp) {
    return List.of();
  }

  /** The source with an attribute on the function around a line. */
  default Optional<String> withAttribute(String text, int line, String attribute) {
    return Optional.empty();
  }

  /** Small edits of a source, each of which may remove a finding on this line. */
  List<Edit> repairs(Source source, Finding finding, int line);
}
