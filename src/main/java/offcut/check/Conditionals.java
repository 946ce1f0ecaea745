package offcut.check;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Sets;
import java.nio.file.Files;
import java.util.Set;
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
    Set<String> own = failing.values(Role.MACRO).collect(toImmutableSet());
    Set<String> others = reference.values(Role.MACRO).collect(toImmutableSet());
    return Sets.symmetricDifference(own, others).stream()
            .anyMatch(macro -> text.contains(macro.replaceFirst("(?s)[=(].*", "")))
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
