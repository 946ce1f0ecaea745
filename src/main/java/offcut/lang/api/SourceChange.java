package offcut.lang.api;

import offcut.core.Edit;

/**
 * A small change of the user's own source that may get round a failure.
 *
 * @param description says what to do, without the place
 * @param changesMeaning whether the program may then compute something else
 */
public record SourceChange(Edit edit, String description, boolean changesMeaning) {}
