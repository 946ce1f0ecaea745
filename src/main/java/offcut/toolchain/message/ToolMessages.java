package offcut.toolchain.message;

import java.util.regex.Pattern;

/** Tells from a failure's output which tool of a toolchain has failed. */
public final class ToolMessages {
  private static final Pattern OF_ASSEMBLER =
      Pattern.compile("(?m)^(ptxas|nvptx-as|\\S*: Assembler messages)");

  private static final Pattern OF_LINKER =
      Pattern.compile(
          "(?m)^nvlink |^(?:undefined|duplicate) symbol|\\bld(?:\\.\\w+)?: (?!warning|error: lto-wrapper)|\\blld: error");

  private static final Pattern OF_DEVICE = Pattern.compile("ptxas|nvlink|nvptx|mkoffload|amdgcn");

  private static final Pattern LACKING_ON_DEVICE =
      Pattern.compile(
          "(?m)^(unresolved symbol |nvlink error|ptxas (fatal|error))|amdgcn-link command failed");
  private static final Pattern OF_RUNTIME =
      Pattern.compile("(?i)OMP: |libgomp|omptarget|Assertion failure at");

  private ToolMessages() {}

  /** Whether an assembler or a linker has said anything. */
  public static boolean isOfAssemblerOrLinker(String output) {
    return OF_ASSEMBLER.matcher(output).find() || OF_LINKER.matcher(output).find();
  }

  public static boolean isAssemblersError(String output) {
    return OF_ASSEMBLER.matcher(output).find()
        && output.matches("(?s).*(ptxas.*(error|fatal)|Assembler messages).*");
  }

  public static boolean isOfDevice(String output) {
    return OF_DEVICE.matcher(output).find();
  }

  public static boolean isOfRuntime(String output) {
    return OF_RUNTIME.matcher(output).find();
  }

  /** Whether the GNU assembler has rejected a line that a compiler has written. */
  public static boolean isOfHostsAssembler(String output) {
    return Pattern.compile("\\.s:\\d+: Error: ").matcher(output).find();
  }

  /** Whether a symbol is missing in the words that only a device's linker or assembler has. */
  public static boolean isOfDevicesLinker(String output) {
    return LACKING_ON_DEVICE.matcher(output).find();
  }

  /** The same for the GNU linkers. lld serves both sides, in the same words. */
  public static boolean isOfHostsLinker(String output) {
    return output.contains(": undefined reference to `")
        || output.contains(": undefined reference to '");
  }

  /** Whether LLVM's back end has neither an instruction nor a library for a function of math.h. */
  public static boolean lacksMathFunction(String message) {
    return Pattern.compile(
            "no libcall available|Cannot select.* = f(a?(sin|cos|tan)|exp|log|pow)|Undefined external symbol")
        .matcher(message)
        .find();
  }
}
