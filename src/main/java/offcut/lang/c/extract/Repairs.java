package offcut.lang.c.extract;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import offcut.core.Bundle;
import offcut.lang.c.syntax.Node;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.FaultClues;

/**
 * What the errors of earlier candidates have taught about writing the next.
 *
 * @param broken the statements, directives and declarations that did not compile, and are left out
 * @param mustLink whether a later tool rejects a call of a function that has no body
 * @param missing the symbol that the original lacks, if that is its failure
 */
record Repairs(Set<Node> broken, boolean mustLink, Optional<String> missing, int rounds) {
  static Repairs none(boolean mustLink, FaultClues clues) {
    return new Repairs(
        Set.of(), mustLink || clues.missingSymbol().isPresent(), clues.missingSymbol(), 0);
  }

  /** Nothing if the errors teach nothing new. The error that is looked for is not repaired. */
  Optional<Repairs> after(Draft draft, String diagnostics, FaultClues clues, Bundle files) {
    String others =
        diagnostics.lines().filter(line -> !clues.isReportedBy(line)).collect(joining("\n"));
    Set<Node> more = new HashSet<>(broken);
    more.addAll(draft.nodesWithErrors(others, files));
    boolean links = mustLink || Diagnostics.missesSymbol(others);
    return Optional.of(new Repairs(more, links, missing, rounds + 1))
        .filter(any -> links != mustLink || more.size() > broken.size());
  }
}
