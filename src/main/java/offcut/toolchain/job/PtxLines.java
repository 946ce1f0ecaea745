package offcut.toolchain.job;

import com.google.common.collect.ImmutableSetMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.toolchain.message.SourceLine;

/** Reads the line information in PTX, as GCC and nvcc write it. */
public final class PtxLines {
  private static final Pattern FILE = Pattern.compile("(?m)^\\s*\\.file\\s+(\\d+)\\s+\"([^\"]*)\"");
  private static final Pattern LOCATION = Pattern.compile("^\\.loc\\s+(\\d+)\\s+(\\d{1,9})");
  private static final Pattern FUNCTION =
      Pattern.compile("^[.\\w\\s]*\\.(?:func|entry)\\s+(?:\\([^)]*\\)\\s*)?([\\w$]+)");

  private PtxLines() {}

  /**
   * GCC's PTX does not say where a line was inlined. So the caller of a line is taken to be the
   * latest line of each other file, which holds for a call from the user's code into a header.
   */
  public static DeviceCode read(String ptx) {
    Map<String, String> files = new HashMap<>();
    FILE.matcher(ptx)
        .results()
        .forEach(file -> files.put(file.group(1), Text.decode(file.group(2))));
    List<DeviceCode.Instruction> instructions = new ArrayList<>();
    String function = "";
    List<SourceLine> stack = List.of();
    for (String text : ptx.lines().map(String::strip).toList()) {
      Matcher location = LOCATION.matcher(text);
      Matcher start = FUNCTION.matcher(text);
      if (location.find()) {
        SourceLine line =
            new SourceLine(
                files.getOrDefault(location.group(1), "?"), Integer.parseInt(location.group(2)));
        stack =
            Stream.concat(
                    Stream.of(line),
                    stack.stream().filter(other -> !other.file().equals(line.file())))
                .toList();
      } else if (start.find()) {
        function = start.group(1);
        stack = List.of();
      } else if (!stack.isEmpty() && !text.startsWith(".") && !text.startsWith("//")) {
        instructions.add(new DeviceCode.Instruction(text, function, stack));
      }
    }
    return new DeviceCode(instructions, ImmutableSetMultimap.of());
  }
}
