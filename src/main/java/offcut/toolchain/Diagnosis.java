package offcut.toolchain;

import static com.google.common.base.Ascii.toLowerCase;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.toolchain.message.Backtrace;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.MessageMasks;
import offcut.toolchain.message.PathNames;
import offcut.toolchain.message.Signature;
import offcut.toolchain.message.Signature.Crash;
import offcut.toolchain.message.Signature.Message;
import offcut.toolchain.message.ToolMessages;

/**
 * What a failing run said.
 *
 * @param errors the kinds of ordinary error that came with the failure. A candidate may have no
 *     others, or the reduction would slip to a crash on invalid code.
 * @param followsErrors whether it is a crash on code that the compiler had already rejected
 * @param linker that of a missing symbol, whose signature is the same for the host and a device
 */
public record Diagnosis(
    Signature signature, Set<String> errors, boolean followsErrors, Linker linker) {
  /** Which side's link lacks a symbol. It is unknown for any other failure, too. */
  public enum Linker {
    HOST,
    DEVICE,
    UNKNOWN
  }

  /** The messages that the signatures in a folder of format 1 take no account of. */
  private static final Pattern NEW_SINCE_FORMAT_ONE =
      Pattern.compile(
          "sorry, unimplemented: |^(?:NV|PG)[\\w+]+-[SF]-\\d{4}-| TERMINATED by signal |^\\d+\\.\\s+Running pass ");

  public Diagnosis(Signature signature) {
    this(signature, Set.of(), false, Linker.UNKNOWN);
  }

  public static Diagnosis of(Observation failed) {
    return of(failed.output(), failed.status());
  }

  /** Reads the output of a compiler, linker or other tool that did not succeed. */
  public static Diagnosis of(String output, int status) {
    return of(PathNames.withoutFolders(Diagnostics.lines(output)), status);
  }

  private static Diagnosis of(List<String> lines, int status) {
    List<String> errors = Diagnostics.errors(lines);
    Set<String> kinds = errors.stream().map(Diagnostics::kindOf).collect(toImmutableSet());
    Optional<Signature> crash = FamilyTable.crashIn(lines);
    // A back end runs only on valid code, so an error before its fatal message is the back end's
    // too, and names the cause.
    if (!errors.isEmpty() && (crash.isEmpty() || crash.get() instanceof Message)) {
      String message = Diagnostics.signatureOf(errors.get(0));
      Linker linker =
          message.startsWith(Diagnostics.UNDEFINED_SYMBOL)
              ? linkerOf(String.join("\n", lines))
              : Linker.UNKNOWN;
      return new Diagnosis(new Message(message), kinds, false, linker);
    }
    return new Diagnosis(
        crash.orElse(new Signature.ExitStatus(status)), kinds, !errors.isEmpty(), Linker.UNKNOWN);
  }

  private static Linker linkerOf(String output) {
    return ToolMessages.isOfDevicesLinker(output)
        ? Linker.DEVICE
        : ToolMessages.isOfHostsLinker(output) ? Linker.HOST : Linker.UNKNOWN;
  }

  /** A failed tool's signature in words, or its first line if offcut knows none of its messages. */
  public static String describe(Observation failed) {
    Diagnosis diagnosis = of(failed);
    Optional<String> firstLine =
        Diagnostics.lines(failed.output()).stream()
            .filter(line -> !line.isBlank() && !line.contains(": warning: "))
            .findFirst();
    return firstLine.filter(line -> !diagnosis.isSpecific()).orElse(diagnosis.signature.text());
  }

  /** A failed run as it reads now, and as it reads for a diagnosis from a folder of format 1. */
  public static Stream<Diagnosis> readingsOf(Observation failed) {
    List<String> lines = Diagnostics.lines(failed.output());
    List<String> known =
        lines.stream()
            .filter(line -> !NEW_SINCE_FORMAT_ONE.matcher(line).find() && !Backtrace.isFrame(line))
            .toList();
    return Stream.of(PathNames.withoutFolders(lines), known)
        .distinct()
        .map(reading -> of(reading, failed.status()));
  }

  /** The same errors under another signature. */
  public Diagnosis with(Signature other) {
    return new Diagnosis(other, errors, followsErrors, linker);
  }

  /** Whether a second run could tell that a word of the message is not part of the failure. */
  public boolean mayVary(Source source) {
    return signature instanceof Message error
        && MessageMasks.mayVary(error.message(), source.text());
  }

  /** Without the words that a second run of the same input has changed. */
  public Diagnosis sharedWith(Diagnosis rerun) {
    if (!(signature instanceof Message first && rerun.signature instanceof Message second)) {
      return this;
    }
    UnaryOperator<String> mask = MessageMasks.ofDifferences(first.message(), second.message());
    return new Diagnosis(
        new Message(mask.apply(first.message())),
        errors.stream().map(mask).collect(toImmutableSet()),
        followsErrors,
        linker);
  }

  /** Whether the signature says what went wrong, and not just that something did. */
  public boolean isSpecific() {
    return !(signature instanceof Signature.ExitStatus exit && exit.status() <= 128);
  }

  public boolean isMissingHeader() {
    return signature instanceof Message error
        && error
            .message()
            .matches(
                ".*(' file not found|: No such file or directory|Source file .* was not found)|Cannot open included file .*");
  }

  public boolean addsNoErrorsTo(Diagnosis original) {
    return errors.stream()
        .allMatch(
            kind ->
                original.errors.stream().anyMatch(known -> Diagnostics.isSameError(kind, known)));
  }

  public boolean isSameAs(Diagnosis original) {
    return isSame(signature, original.signature)
        && addsNoErrorsTo(original)
        && isOfSameLink(original);
  }

  private boolean isOfSameLink(Diagnosis other) {
    return linker == other.linker || linker == Linker.UNKNOWN || other.linker == Linker.UNKNOWN;
  }

  private static boolean isSame(Signature one, Signature other) {
    return (one instanceof Message first && other instanceof Message second)
        ? Diagnostics.isSameError(first.message(), second.message())
        : one.equals(other);
  }

  /** Like {@link #isSameAs}, for two builds of a compiler, which inline and export differently. */
  public boolean resembles(Diagnosis original) {
    if (signature instanceof Crash crash && original.signature instanceof Crash first) {
      return addsNoErrorsTo(original) && (startsWithin(crash, first) || startsWithin(first, crash));
    }
    // Versions also differ in whether a back end's message is a fatal error or a located one.
    return isSame(loosely(signature), loosely(original.signature))
        && (!followsErrors || addsNoErrorsTo(original))
        && isOfSameLink(original);
  }

  private static boolean startsWithin(Crash one, Crash other) {
    Optional<String> frame = one.firstNamedFrame();
    return frame.map(other.frames()::contains).orElse(other.firstNamedFrame().isEmpty());
  }

  private static Signature loosely(Signature signature) {
    return signature instanceof Message error
        ? new Message(toLowerCase(error.message().replaceFirst("( in function NAME)?[.!]?$", "")))
        : signature;
  }
}
