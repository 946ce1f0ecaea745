package offcut.lang.api;

import offcut.core.Edit;
import offcut.core.Markdown;
import offcut.lang.directive.Clauses;
import offcut.lang.directive.ConstructName;

/**
 * A small change of the user's own source that may get round a failure.
 *
 * @param description says what to do, without the place
 * @param changesMeaning whether the program may then compute something else
 */
public record SourceChange(Edit edit, String description, boolean changesMeaning) {
  public static SourceChange droppingClause(Edit edit, String name, String text) {
    return new SourceChange(
        edit, "Remove the clause " + Markdown.cell(text), !Clauses.onlyTunes(name));
  }

  public static SourceChange shortening(
      Edit edit, ConstructName name, ConstructName.Shortening form) {
    String rest = Markdown.cell(String.join(" ", name.after(form).words()));
    return new SourceChange(
        edit,
        "Write " + rest + " in place of " + Markdown.cell(String.join(" ", name.words())),
        false);
  }
}
