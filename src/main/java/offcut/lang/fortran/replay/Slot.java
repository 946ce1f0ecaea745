package offcut.lang.fortran.replay;

import java.util.List;
import offcut.lang.replay.NumberType;

/**
 * A variable of a replay, and what it stands for outside the piece.
 *
 * @param value an expression for all of it, such as {@code grid % cells % mass}
 * @param bounds the array that has its bounds, which for that example is {@code grid % cells}
 * @param guards the conditions under which it may be read
 * @param isAllocatable whether its original has a descriptor
 * @param isPlain whether its original is a variable, and no component
 */
record Slot(
    String name,
    String value,
    String bounds,
    NumberType.Sort sort,
    int rank,
    List<String> guards,
    boolean isAllocatable,
    boolean isPlain) {}
