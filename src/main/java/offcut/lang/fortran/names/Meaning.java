package offcut.lang.fortran.names;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Optional;

/**
 * What a name means in a scope.
 *
 * @param declared nothing for an intrinsic, an implicit variable, or a name from a module whose
 *     source is not at hand
 * @param imports the way by which it has come, from the scope to its module
 */
record Meaning(Optional<Declared> declared, List<Import> imports) {
  static final Meaning UNKNOWN = new Meaning(Optional.empty(), List.of());

  boolean isKnown() {
    return declared.isPresent() || !imports.isEmpty();
  }

  Meaning through(Import first) {
    return new Meaning(
        declared, ImmutableList.<Import>builder().add(first).addAll(imports).build());
  }
}
