package offcut.lang.api;

import java.util.Optional;
import offcut.core.Edit;
import offcut.core.Markdown;
import offcut.lang.directive.Clauses;
import offcut.lang.directive.ConstructName;

/**
 * A small change of the user's own source that may get round a failure.
 *
 * @param description says what to do, without the place
 */
public record SourceChange(Edit edit, String description, Cost cost) {
  /** The most that the user may lose by it. */
  public enum Cost {
    SPEED,
    MEANING,
    DEVICE
  }

  public static SourceChange droppingClause(Edit edit, String name, String text) {
    return new SourceChange(
        edit,
        "Remove the clause " + Markdown.cell(text),
        Clauses.onlyTunes(name) ? Cost.SPEED : Cost.MEANING);
  }

  /** For an edit that gives the definition of a function this directive. */
  public static SourceChange compilingForDevice(Edit edit, String function, String directive) {
    return new SourceChange(
        edit,
        "Compile "
            + Markdown.cell(function)
            + " for the device too, with "
            + Markdown.cell(directive),
        Cost.SPEED);
  }

  public static SourceChange shortening(
      Edit edit, ConstructName name, ConstructName.Shortening form) {
    String rest = Markdown.cell(String.join(" ", name.after(form).words()));
    return new SourceChange(
        edit,
        "Write " + rest + " in place of " + Markdown.cell(String.join(" ", name.words())),
        Cost.SPEED);
  }

  /**
   * Nothing unless the directive is a loop's and starts its own teams or threads. Without any
   * other, each thread around it would do all of its work, or do it out of order.
   */
  public static Optional<SourceChange> droppingDirective(
      Edit edit, ConstructName name, boolean isOpenAcc) {
    return Optional.of(
            new SourceChange(
                edit,
                "Remove the directive " + Markdown.cell(String.join(" ", name.words())),
                name.offloads(isOpenAcc) ? Cost.DEVICE : Cost.MEANING))
        .filter(
            any ->
                name.isOfLoop()
                    && name.words().get(0).matches("target|teams|parallel|kernels|serial|simd"));
  }
}
