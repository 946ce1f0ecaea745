package offcut.pipeline;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import offcut.core.Source;
import offcut.toolchain.Language;

/** What is being reduced, as one of the entry points sees it. Its paths are absolute. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(CompileSubject.class),
  @JsonSubTypes.Type(DumpSubject.class),
  @JsonSubTypes.Type(DatabaseSubject.class),
  @JsonSubTypes.Type(ScriptSubject.class)
})
public sealed interface Subject
    permits CompileSubject, DatabaseSubject, DumpSubject, ScriptSubject {
  /** The user's text as it is now. */
  Source read();

  /** The name of the result in the output folder. */
  String resultName();

  /** Whether any of it is in a language that offcut parses. */
  boolean isC();

  /** Runs the user's own test, and refuses to go on if there is nothing to reduce. */
  Confirmed confirm(Source original, Workshop shop) throws IOException, InterruptedException;

  /** Keeps a copy of whatever the keeper will write over. */
  default void backUp() {}

  /** The same before a later sitting, for text that the user has put there since. */
  default void backUpEdits(Predicate<Source> isOffcuts) {}

  /** Puts a result anywhere that it goes beside the output folder. */
  default Consumer<Source> keeper() {
    return source -> {};
  }

  static String resultNameFor(String fileName) {
    String extension = Language.extensionOf(fileName);
    return extension.isEmpty() ? "reduced" : "reduced." + extension;
  }
}
