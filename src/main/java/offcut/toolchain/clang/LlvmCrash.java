package offcut.toolchain.clang;

import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.toolchain.family.CrashDump;
import offcut.toolchain.family.Messages;
import offcut.toolchain.message.Backtrace;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.MessageMasks;
import offcut.toolchain.message.Signature;
import offcut.toolchain.message.Signature.Message;

/** Reads what clang and LLVM's tools print when they crash. */
final class LlvmCrash implements Messages {
  private static final Pattern ASSERTION = Pattern.compile("Assertion [`'](.*)' failed");
  private static final Pattern BACK_END = Pattern.compile("(?:error in backend|LLVM ERROR): (.*)");
  private static final Pattern FRAME = Pattern.compile("^\\d+ +(\\S+) +0x\\p{XDigit}+ ?(.*)");
  private static final Pattern RUNNING =
      Pattern.compile("^\\d+\\.\\s+Running pass ['\"](.*)['\"] on (?:function|module|loop) ['\"]");
  private static final Pattern SIGNAL_MODULE = Pattern.compile("^lib(?:c|pthread)[.-]");

  /** Deeper frames change as the source shrinks. */
  private static final int SIGNATURE_FRAMES = 3;

  /**
   * The signal handler and {@code abort} take fewer frames than this, by more than a signature's.
   */
  private static final int DEEP_FRAME = 16;

  /** LLVM prints at most 256 frames, and as a rule reaches that only by running out of stack. */
  private static final int OVERFLOW_FRAMES = 256;

  @Override
  public Optional<Signature> crashIn(List<String> lines) {
    return unreachable(lines)
        .or(() -> Diagnostics.find(ASSERTION, lines).map(text -> new Signature.Assertion("", text)))
        .or(() -> Diagnostics.find(BACK_END, lines).map(MessageMasks::apply).map(Message::new))
        .or(() -> stack(Backtrace.numbered(lines)));
  }

  /** The innermost of the passes that a stack dump names. */
  static Optional<String> runningPass(List<String> lines) {
    return Diagnostics.find(RUNNING, Lists.reverse(lines));
  }

  private static Optional<Signature> unreachable(List<String> lines) {
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).startsWith("UNREACHABLE executed")) {
        String file = lines.get(i).replaceFirst(".*[/ ]([^/: ]+):\\d+!?$", "$1");
        String message = i > 0 ? MessageMasks.apply(lines.get(i - 1)) : "";
        return Optional.of(new Signature.Unreachable(file, message));
      }
    }
    return Optional.empty();
  }

  /** The top frames below the signal handler, and the running pass if none of them has a name. */
  private static Optional<Signature> stack(List<String> lines) {
    List<MatchResult> frames =
        lines.stream().flatMap(line -> FRAME.matcher(line).results()).toList();
    if (frames.size() >= OVERFLOW_FRAMES) {
      // Where the stack ends is chance, but the recursion that fills it is the bug.
      List<MatchResult> recursion = frames.subList(OVERFLOW_FRAMES / 2, OVERFLOW_FRAMES);
      String frame = Collections.min(Lists.transform(recursion, LlvmCrash::nameOf));
      return Optional.of(new Signature.StackOverflow(frame));
    }
    Predicate<MatchResult> isSignal = frame -> SIGNAL_MODULE.matcher(frame.group(1)).find();
    Stream<MatchResult> below = frames.stream().dropWhile(isSignal.negate()).dropWhile(isSignal);
    List<String> top = below.limit(SIGNATURE_FRAMES).map(LlvmCrash::nameOf).toList();
    if (top.isEmpty()) {
      return Optional.empty();
    }
    Signature.Crash crash = new Signature.Crash(top);
    Optional<String> pass = runningPass(lines).filter(any -> crash.firstNamedFrame().isEmpty());
    return Optional.of(new Signature.Crash(Stream.concat(top.stream(), pass.stream()).toList()));
  }

  /** A frame's exported name, or else its library's. */
  private static String nameOf(MatchResult frame) {
    String name = frame.group(2).replaceFirst("(\\(.*)? \\+ \\d+$", "");
    return name.isEmpty() ? frame.group(1) : name;
  }

  @Override
  public List<String> crashMarkers() {
    return List.of("Stack dump", "error in backend", "LLVM ERROR");
  }

  @Override
  public Optional<String> decisiveLine(Signature expected) {
    // To name a frame takes a millisecond, and those below the signature's do not count.
    String deepFrame = "|(?m)^" + DEEP_FRAME + " +\\S+ +0x.*\\n";
    return Optional.of(
        "error in backend: .*\\n" + (expected instanceof Signature.Crash ? deepFrame : ""));
  }

  @Override
  public Optional<CrashDump> readDump(CrashDump.File file) {
    return ClangDump.read(file);
  }
}
