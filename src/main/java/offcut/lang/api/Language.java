package offcut.lang.api;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import offcut.core.Edit;
import offcut.core.Progress;
import offcut.core.Size;
import offcut.core.Source;
import offcut.exec.Runner;
import offcut.lang.replay.Piece;
import offcut.toolchain.command.Command;
import offcut.toolchain.family.CompilerFamily;

/** A source language that offcut can reduce. The defaults suit one that it does not parse. */
public interface Language {
  /** Whether it takes files of this type: an extension, or a name that {@code -x} takes. */
  boolean reads(String fileType);

  /** The same language as a command's flags have it read. */
  default Language under(Command command) {
    return this;
  }

  /** The measure that every accepted edit must lower. */
  Size size(String text);

  /** Makes the object that reduces the source of one run. */
  Reducer newReducer(PassOptions options, Runner runner, Progress progress);

  /** The language of a code block in Markdown. */
  String fence(Constraints constraints);

  /** The text as a source, which may know which of its bytes came from headers. */
  default Source read(String text) {
    return Source.of(text);
  }

  /** The tree of a text, if the language has a grammar. */
  default Optional<Outline> outline(String text) {
    return Optional.empty();
  }

  /** The passes that {@code --list-passes}, {@code --only} and {@code --skip} know. */
  default List<? extends PassListing<?>> passes() {
    return List.of();
  }

  /** For the report: small edits that may make the failure go away, in one list for each kind. */
  default List<List<Edit>> nearbyEdits(Source result, Constraints constraints) {
    return List.of();
  }

  /** For the report: changes of the original, at the places that its result has kept. */
  default List<SourceChange> workarounds(
      Source original, Source result, Constraints constraints, CompilerFamily family) {
    return List.of();
  }

  /**
   * Simpler forms of the directives at a line of the user's file, those that mean the same first.
   */
  default List<SourceChange> simplerDirectives(Source file, int line, Constraints constraints) {
    return List.of();
  }

  /**
   * For each function that the user's file defines and whose name is wanted, the directive that has
   * it compiled for the device too.
   */
  default List<SourceChange> compilingForDevice(
      Source file, Predicate<String> isWanted, boolean isOpenAcc, Constraints constraints) {
    return List.of();
  }

  /** What starts a comment that runs to the end of its line. */
  default String lineComment() {
    return "//";
  }

  /** Holds for the candidates that are, as far as can be seen, no less valid than this source. */
  default Predicate<Source> validityCheck(Source base, Constraints constraints) {
    return candidate -> true;
  }

  /** A program that any working compiler gets through under this command. */
  default Optional<Source> trivialProgram(Command command) {
    return Optional.empty();
  }

  /** The modules that a test can build, as a command's sources. */
  default Optional<Modules> modules(Command command) {
    return Optional.empty();
  }

  /** For triage: what a result consists of, to compare it with others. */
  default Likeness likeness(String text) {
    return Likeness.of(
        Set.of(), Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(text));
  }

  /** How the checker reads its programs, if it can. */
  default Optional<ProgramText> programText() {
    return Optional.empty();
  }

  /** The parts of a source that can be recorded and run alone, in the order of its text. */
  default List<Piece> pieces(ProgramFile file) throws InterruptedException {
    return List.of();
  }

  /** Whether a text includes a library that makes it slow to compile, however short it is. */
  default boolean includesLibrary(String text) {
    return false;
  }
}
