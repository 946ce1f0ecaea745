package offcut.experiment;

import static java.util.stream.Collectors.joining;

import java.util.List;
import offcut.core.Markdown;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;

/** Ends a sentence about a variant with the flags that a reader must change to get it. */
public final class FlagDifference {
  private FlagDifference() {}

  /** The flags that are new, or else those that have gone. */
  public static String of(Command own, List<Flag> changed) {
    String added = missing(changed, own.flags(), "");
    return added.isEmpty()
        ? phrase(": leave out ", missing(own.flags(), changed, ""))
        : phrase(": add ", added);
  }

  /** What another vendor's GPU needs besides its name, such as another language. */
  public static String besides(String gpu, Command own, List<Flag> changed) {
    return phrase(", with ", missing(changed, own.flags(), gpu));
  }

  private static String missing(List<Flag> flags, List<Flag> from, String butFor) {
    List<String> known = from.stream().map(Flag::text).toList();
    return flags.stream()
        .filter(flag -> !flag.isInput() && !flag.isSetting())
        .map(Flag::text)
        .filter(text -> !known.contains(text) && (butFor.isEmpty() || !text.contains(butFor)))
        .distinct()
        .collect(joining(" "));
  }

  private static String phrase(String start, String flags) {
    return flags.isEmpty() ? "" : start + Markdown.cell(flags);
  }
}
