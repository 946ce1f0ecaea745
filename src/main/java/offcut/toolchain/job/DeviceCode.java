package offcut.toolchain.job;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.SourceLine;

/**
 * The source lines from which a compiler has made code for the device, after inlining.
 *
 * @param constants the values that the optimiser has found a parameter to have, by the line of the
 *     parameter and its name
 */
public record DeviceCode(List<Instruction> instructions, SetMultimap<Parameter, String> constants) {
  public static final DeviceCode NONE = new DeviceCode(List.of(), ImmutableSetMultimap.of());

  private static final Pattern SYMBOL = Pattern.compile("[\\w$.]+");
  private static final int DEEPEST_STACK = 100;

  /**
   * One instruction of IR or assembly.
   *
   * @param function the symbol of the function that holds it
   * @param lines its own line, and then those of the calls that it was inlined through
   */
  public record Instruction(String text, String function, List<SourceLine> lines) {
    boolean uses(String symbol) {
      return text.contains(symbol)
          && SYMBOL.matcher(text).results().anyMatch(word -> word.group().equals(symbol));
    }
  }

  /** A function's parameter. */
  public record Parameter(int line, String name) {}

  /** How to ask a compiler for it: a command, the file that it writes, and what reads that. */
  public record Query(Command command, String file, Function<String, DeviceCode> reader) {}

  /** The call stack of the first use of a symbol, innermost line first. Empty if it has no use. */
  public List<SourceLine> stackOfUse(String symbol) {
    return stackOfFirst(instruction -> instruction.uses(symbol));
  }

  /** The call stack of the first instruction that satisfies a condition. */
  public List<SourceLine> stackOfFirst(Predicate<Instruction> wanted) {
    List<SourceLine> stack = new ArrayList<>();
    Optional<Instruction> frame = instructions.stream().filter(wanted).findFirst();
    while (frame.isPresent() && stack.size() < DEEPEST_STACK) {
      stack.addAll(frame.get().lines);
      String callee = frame.get().function;
      frame =
          instructions.stream()
              .filter(call -> !call.function.equals(callee) && call.uses(callee))
              .findFirst();
    }
    return stack;
  }
}
