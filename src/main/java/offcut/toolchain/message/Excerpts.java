package offcut.toolchain.message;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Cuts a tool's output down to what a maintainer reads. */
public final class Excerpts {
  private static final int MOST_LINES = 30;

  private static final int MOST_FRAMES = 16;

  private static final int LONGEST_LINE = 200;

  private static final Pattern FRAME =
      Pattern.compile("^ *#?(\\d+) +(?:\\S+ +)?0x\\p{XDigit}+ ?(.*)");

  private static final Pattern HANDLER =
      Pattern.compile(
          "llvm::sys::|CrashRecovery|SignalHandler|pthread_kill|^(raise|abort|main|call_init|_start|__libc_\\w+)\\b|^libc\\.so");

  private static final Pattern BOILERPLATE =
      Pattern.compile(
          "(?i)please |^Stack dump|Program arguments:|^See <|^(Target|Thread model|InstalledDir):|^[\\w ()/+]*? version \\d+\\.\\d|diagnostic msg|CUDA version .*newer|^\\*+$|^\\s*$");

  private Excerpts() {}

  /** Without boilerplate, addresses, nameless frames and those of the signal handler. */
  public static String trim(String output) {
    List<String> kept = new ArrayList<>();
    int frames = 0;
    int stacks = 0;
    for (String line : Backtrace.numbered(Diagnostics.lines(output))) {
      Matcher frame = FRAME.matcher(line);
      if (frame.matches()) {
        String name = frame.group(2).replaceFirst(" ?\\(\\S+\\+0x\\p{XDigit}+\\)$", "");
        name = name.replaceFirst("(?<=[\\w>])\\(.*", "");
        stacks += frame.group(1).equals("0") ? 1 : 0;
        boolean isWanted = stacks < 2 && !name.isEmpty() && !HANDLER.matcher(name).find();
        if (isWanted && frames++ < MOST_FRAMES) {
          kept.add("#" + frame.group(1) + " " + name);
        }
      } else if (!BOILERPLATE.matcher(line).find() && (stacks == 0 || !kept.contains(line))) {
        kept.add(line);
      }
    }
    return shorten(kept.stream());
  }

  /** The first and the last lines of a long text. */
  public static String shorten(Stream<String> text) {
    List<String> lines = text.map(line -> Ascii.truncate(line, LONGEST_LINE, "...")).toList();
    if (lines.size() <= MOST_LINES) {
      return String.join("\n", lines);
    }
    String tail = String.join("\n", lines.subList(lines.size() - 2 * MOST_LINES / 3, lines.size()));
    return String.join("\n", lines.subList(0, MOST_LINES / 3))
        + "\n... ("
        + (lines.size() - MOST_LINES / 3 - 2 * MOST_LINES / 3)
        + " more lines)\n"
        + tail;
  }
}
