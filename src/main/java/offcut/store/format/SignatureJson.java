package offcut.store.format;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import offcut.exec.Step.Role;
import offcut.toolchain.message.Signature;

/** A signature in a manifest: the name of its form, and its fields in order. */
record SignatureJson(String form, List<String> parts) {
  private static final ImmutableBiMap<Role, String> HANGING =
      ImmutableBiMap.of(
          Role.TOOL, "compiler", Role.LATER_TOOL, "second step", Role.PROGRAM, "program");

  static SignatureJson of(String form, String... parts) {
    return new SignatureJson(form, List.of(parts));
  }

  static SignatureJson of(Signature signature) {
    if (signature instanceof Signature.Message error) {
      return of("message", error.message());
    } else if (signature instanceof Signature.Assertion failed) {
      return of("assertion", failed.signal(), failed.condition());
    } else if (signature instanceof Signature.Unreachable reached) {
      return of("unreachable", reached.file(), reached.message());
    } else if (signature instanceof Signature.InternalCompilerError error) {
      return of("internal-error", error.message(), error.pass());
    } else if (signature instanceof Signature.Crash crash) {
      return new SignatureJson("crash", crash.frames());
    } else if (signature instanceof Signature.StackOverflow overflow) {
      return of("stack-overflow", overflow.frame());
    } else if (signature instanceof Signature.ExitStatus exit) {
      return of("exit-status", Integer.toString(exit.status()));
    } else if (signature instanceof Signature.Hang hang) {
      String limit = hang.limit().map(Duration::toString).orElse("");
      return of("hang", requireNonNull(HANGING.get(hang.step())), limit);
    } else if (signature instanceof Signature.Abort abort) {
      return of("abort", abort.signal(), abort.message());
    } else if (signature instanceof Signature.FailedCheck check) {
      return of("failed-check", check.line());
    } else if (signature instanceof Signature.UserPattern pattern) {
      return of("pattern", pattern.regex());
    } else if (signature instanceof Signature.Gap gap) {
      return of("gap", gap.measure(), gap.kernel(), "" + gap.ratio(), "" + gap.difference());
    } else if (signature instanceof Signature.WrongOutput wrong) {
      return of("wrong-output", Boolean.toString(wrong.hasReference()));
    }
    return of("accepted");
  }

  Signature toSignature() {
    return switch (form) {
      case "message" -> new Signature.Message(parts.get(0));
      case "assertion" -> new Signature.Assertion(parts.get(0), parts.get(1));
      case "unreachable" -> new Signature.Unreachable(parts.get(0), parts.get(1));
      case "internal-error" -> new Signature.InternalCompilerError(parts.get(0), parts.get(1));
      case "crash" -> new Signature.Crash(parts);
      case "stack-overflow" -> new Signature.StackOverflow(parts.get(0));
      case "exit-status" -> new Signature.ExitStatus(Integer.parseInt(parts.get(0)));
      case "hang" ->
          new Signature.Hang(
              requireNonNull(HANGING.inverse().get(parts.get(0))),
              Optional.of(parts.get(1)).filter(limit -> !limit.isEmpty()).map(Duration::parse));
      case "abort" -> new Signature.Abort(parts.get(0), parts.get(1));
      case "failed-check" -> new Signature.FailedCheck(parts.get(0));
      case "pattern" -> new Signature.UserPattern(parts.get(0));
      case "wrong-output" -> new Signature.WrongOutput(Boolean.parseBoolean(parts.get(0)));
      case "gap" ->
          new Signature.Gap(
              parts.get(0),
              parts.get(1),
              Double.parseDouble(parts.get(2)),
              Double.parseDouble(parts.get(3)));
      case "accepted" -> new Signature.Accepted();
      default -> throw new IllegalArgumentException("there is no form of signature " + form);
    };
  }
}
