package offcut.core;

/**
 * The place in the user's source that makes the compiler fail.
 *
 * @param function its name with its classes and namespaces; empty for a line outside any function
 */
public record Location(String file, int line, String function) {
  public String describe() {
    return file + (line > 0 ? ":" + line : "") + (function.isEmpty() ? "" : ", in " + function);
  }
}
