package offcut.toolchain.family;

/**
 * The project that a compiler comes from, which decides the form of a regression test and of a
 * bisection.
 */
public enum Upstream {
  LLVM,
  GCC,
  CLOSED
}
