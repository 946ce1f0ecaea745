package offcut.lang.api;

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

  public static SourceChange shortening(
      Edit edit, ConstructName name, ConstructName.Shortening form) {
    String rest = Markdown.cell(String.join(" ", name.after(form).words()));
    return new SourceChange(
        edit,
        "Write " + rest + " in place of " + Markdown.cell(String.join(" ", name.words())),
        Cost.SPEED);
  }
}
