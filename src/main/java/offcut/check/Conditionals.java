package offcut.check;

import java.nio.file.Files;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ReferenceBuild;
import offcut.store.SourceFiles;
import offcut.toolchain.NearbySources;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;

/** Tells whether a reference build may compile other code than the checker does. */
record Conditionals(Command failing, Command reference) {
  /**
   * A conditional on their macros, unless it only guards an include, or one of Fortran's lines that
   * start with !$.
   */
  private static final Pattern ON_DIRECTIVES =
      Pattern.compile(
          "(?m)\\b_OPEN(ACC|MP)\\b(?!.*\\s*#\\s*include.*\\s*#\\s*endif)|^[ \\t]*!\\$[ \\t]+(?!(?i:use)\\b)\\w");

  /** The macros by which a compiler tells how it optimises. */
  private static final Pattern ON_OPTIMISATION =
      Pattern.compile("\\b__\\w*(DEBUG|OPTIMIZE|FAST_MATH|NO_INLINE)\\w*__\\b");

  /**
   * Whether a text asks for a macro that the two commands set differently: one of their own, or of
   * directives.
   */
  boolean differIn(String text) {
    return failing.macrosUnlike(reference).stream().anyMatch(text::contains)
        || (Stream.of(Role.OPENMP, Role.OPENACC)
                .anyMatch(model -> failing.has(model) != reference.has(model))
            && ON_DIRECTIVES.matcher(text).find());
  }

  /** The same for a program and the headers near it, which may also ask how they are optimised. */
  boolean mayDifferIn(Source program) {
    Stream<String> headers =
        NearbySources.of(failing, Bundle::isHeader).stream()
            .filter(Files::isReadable)
            .map(SourceFiles::read);
    return Stream.concat(Stream.of(program.text()), headers)
        .anyMatch(text -> differIn(text) || ON_OPTIMISATION.matcher(text).find());
  }

  static Conditionals of(InterestingnessTest test, ReferenceBuild build) {
    return new Conditionals(test.command().orElseThrow(), build.command());
  }
}
