package offcut.lang.lower;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Defect;
import offcut.core.Finding;
import offcut.toolchain.message.SourceLine;

/**
 * A directive in its surroundings, as a language's lowering has read them.
 *
 * @param around the directives whose bodies it is in, innermost first
 * @param inside those in its own body, in source order
 * @param wrapsOne whether its body is nothing but the first of those
 * @param counters the variables of its loops that are declared outside it
 * @param names the variables that its body uses, and that are declared outside it
 */
public record Region(
    Directive directive,
    SourceLine line,
    List<Directive> around,
    List<Directive> inside,
    boolean wrapsOne,
    List<String> counters,
    List<Name> names) {
  /**
   * A variable.
   *
   * @param outside how many of the directives around the region it is declared outside of, counting
   *     from the innermost
   * @param isAutomatic whether each call of the function has one of its own
   * @param isOnlyRead whether it is a scalar that nothing in the region can set
   * @param isPointer whether an array section of it is memory that lies elsewhere
   */
  public record Name(
      String text, int outside, boolean isAutomatic, boolean isOnlyRead, boolean isPointer) {}

  /** The defects that show in the directive itself. */
  public List<Finding> findings() {
    Stream<Finding> misnamed =
        directive.name().missingWord().stream()
            .map(
                word ->
                    new Finding(
                        Defect.DIRECTIVE,
                        "its name lacks `"
                            + word
                            + "`, and a compiler may ignore the rest of its line",
                        String.join(" ", directive.name().words()),
                        line.file(),
                        line.line()));
    return Stream.concat(misnamed, unsetPrivates()).toList();
  }

  /**
   * The variables that it makes private and then only reads. A compiler keeps such a copy in a
   * register, where no run would see that it has no value.
   */
  private Stream<Finding> unsetPrivates() {
    return names.stream()
        .filter(name -> name.isOnlyRead && directive.items("private").contains(name.text))
        .map(
            name ->
                new Finding(
                    Defect.UNSET_PRIVATE,
                    "the construct reads it and never sets it",
                    name.text,
                    line.file(),
                    line.line()));
  }

  /** The directive that is its whole body. */
  Optional<Directive> wrapped() {
    return wrapsOne ? inside.stream().findFirst() : Optional.empty();
  }

  /** Its own directive, and then those around it. */
  List<Directive> outwards() {
    return Stream.concat(Stream.of(directive), around.stream()).toList();
  }

  /** Whether a task gets a copy of a variable that none of its clauses names. */
  boolean isCopiedByTask(Name name) {
    for (int i = 0; i < around.size(); i++) {
      Directive outer = around.get(i);
      boolean isPrivate =
          outer.items("private", "firstprivate", "lastprivate", "reduction").contains(name.text);
      if (i >= name.outside || isPrivate) {
        return true;
      }
      if (outer.is("parallel", "teams", "target")) {
        return false;
      }
    }
    return name.isAutomatic;
  }
}
