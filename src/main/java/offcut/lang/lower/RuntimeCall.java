package offcut.lang.lower;

import java.util.List;
import java.util.Set;

/** A call of the checker's runtime. Each language spells it in its own way. */
public sealed interface RuntimeCall {
  /** An event with the values of some integer expressions. */
  record OfValues(Protocol.Event event, long site, List<String> values) implements RuntimeCall {}

  /** An event that happens if a clause's condition is false. */
  record Unless(String condition, Protocol.Event event) implements RuntimeCall {}

  /** An event with the address and size of a clause's item, and of the array that it is in. */
  record OfItem(Protocol.Event event, Set<Protocol.How> how, long site, String item)
      implements RuntimeCall {}

  /** A variable that no clause names. Only the compiler knows which of the two rules is for it. */
  record OfName(long site, String name, Set<Protocol.How> ofAggregate, Set<Protocol.How> ofScalar)
      implements RuntimeCall {}

  /** A variable of a {@code linear} clause. */
  record OfLinear(long site, String name, String step) implements RuntimeCall {}
}
