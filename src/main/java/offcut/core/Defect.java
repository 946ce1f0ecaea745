package offcut.core;

import java.util.EnumSet;

/**
 * The ways in which a program can break the rules of its language or of its offload model. Where
 * several could explain a failure, the earlier one here is named.
 */
public enum Defect {
  DIRECTIVE("a directive that OpenMP does not have", "Add the missing word to the directive."),
  CLAUSE_VALUE("a forbidden value", "Give it a value that the specification allows."),
  SECTION("a section out of bounds", "Make the length that of the array, or of the part in use."),
  ABSENT(
      "data that is not present",
      "Map or copy all of the data that the device uses, and not only the pointer to it."),
  REDUCTION(
      "a misused reduction variable",
      "Inside the construct, only combine values into the variable with the clause's operator."),
  RACE(
      "a data race",
      "Give each thread its own copy (private or reduction), make the access atomic, or order the"
          + " accesses with a barrier, a wait or a dependence. A loop whose iterations need each"
          + " other must run in order."),
  UNSET_ON_DEVICE(
      "device memory that was never set",
      "Copy the data to the device first, as map(tofrom: ...) or copy(...) does, or set all of it"
          + " there."),
  NOT_COPIED_BACK(
      "a result that is not copied back",
      "Map it both ways, as map(tofrom: ...) or copy(...) does. A scalar needs that too."),
  STALE(
      "a stale copy",
      "Put an update directive between the write on one side and the read on the other."),
  UNSET_PRIVATE(
      "a private copy with no value",
      "Take the variable out of the private clause, or make it firstprivate."),
  UNINITIALISED(
      "an uninitialised value",
      "Give the variable a value before it is read. If a clause makes it private, it may need firstprivate or a reduction."),
  BOUNDS("an access out of bounds", "Check the index against the size, and the memory's lifetime."),
  OVERFLOW(
      "a signed overflow",
      "If it is meant to wrap around, use an unsigned type or -fwrapv. If not, use a wider type."),
  ALIASING(
      "a breach of strict aliasing",
      "Access an object only through its own type, and convert its bits with memcpy."),
  ORDER(
      "a dependence on the order of evaluation",
      "Compute the operands in separate statements, in the order that you mean."),
  UNDEFINED("undefined behaviour", "Keep the operation within what the language defines."),
  DEADLOCK("a deadlock", "Make every thread reach the barrier, and release each lock."),
  CRASH("a crash", "Check the pointers, the divisors and the depth of recursion there.");

  private final String words;
  private final String fix;

  Defect(String words, String fix) {
    this.words = words;
    this.fix = fix;
  }

  /** Its name in a sentence, with the article. */
  public String words() {
    return words;
  }

  /** What usually removes it. */
  public String fix() {
    return fix;
  }

  /** Whether it shows only where the device has memory of its own. */
  public boolean isOfMapping() {
    return EnumSet.of(SECTION, ABSENT, UNSET_ON_DEVICE, NOT_COPIED_BACK, STALE).contains(this);
  }
}
