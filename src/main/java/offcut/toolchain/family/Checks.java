package offcut.toolchain.family;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Defect;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.Role;

/** A family's part in telling a program's own bugs, and its rounding, from the compiler's. */
public interface Checks {
  Checks USUAL = new Checks() {};

  /** How it builds a program for the checker, if it can. */
  default Optional<Instrumenter> instrumenter() {
    return Optional.empty();
  }

  /** The flags under which a defect of this kind has a fixed meaning, or does no harm. */
  default List<String> neutralising(Defect defect) {
    return switch (defect) {
      case OVERFLOW -> List.of("-fwrapv");
      case ALIASING -> List.of("-fno-strict-aliasing");
      case BOUNDS -> List.of("-fsanitize=address", "-fsanitize-recover=address");
      default -> List.of();
    };
  }

  /** The same command without the flags that let it ignore the rules of floating point. */
  default Command withoutFastMath(Command command) {
    Command exact =
        command.dropping(
            flag ->
                flag.is(Role.FAST_MATH, Role.RELAXED_MATH) && !flag.name().startsWith("-fno-fast"));
    return exact.level().equals("-Ofast") ? exact.atLevel("-O3") : exact;
  }

  /** The same command, which rounds a product before it adds it. */
  default Command withoutContraction(Command command) {
    return withoutFastMath(command).plus("-ffp-contract=off");
  }

  /** Whether its device may use the host's memory without a mapping. */
  default boolean sharesMemory(Command command) {
    return false;
  }

  /**
   * Whether an OpenACC region gets the device's address for a pointer that no data clause names.
   * The specification makes it a scalar like any other, and NVIDIA's compilers look it up.
   */
  default boolean translatesPointers() {
    return true;
  }

  /** The flags that let a vendor's tool name the lines of device code. */
  default List<String> deviceLineFlags(Command command) {
    return List.of();
  }

  /**
   * A compiler for the host that can instrument each access to memory.
   *
   * @param drivers its usual program for each language that it has
   * @param preprocessing the flags that keep a preprocessed directive on one line
   * @param watching what it needs to report every access
   * @param addressing the level for the address sanitizer, at which it also finds its warnings
   * @param warnings its own flags for C and C++, beside those that all have
   */
  record Instrumenter(
      Map<Dialect.Driven, String> drivers,
      List<String> preprocessing,
      List<String> watching,
      String addressing,
      List<String> warnings) {}
}
