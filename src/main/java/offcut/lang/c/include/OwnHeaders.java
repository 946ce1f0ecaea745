package offcut.lang.c.include;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.CharMatcher;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.lang.marker.LineMarkers;
import offcut.store.SourceFiles;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.UsersFiles;
import offcut.toolchain.message.SourceLine;

/** Pastes the user's headers in place of their includes, and leaves the system's as they are. */
public final class OwnHeaders {
  private static final Pattern MARKER =
      Pattern.compile("(?m)^# \\d+ \"((?:[^\"\\\\\\n]++|\\\\.)++)\"((?: \\d)*)$");
  private static final Pattern INCLUDE =
      Pattern.compile("(?m)^[ \\t]*#[ \\t]*include[ \\t]*[<\"]([^>\"\\n]+)[>\"](?:[ \\t]*//.*)?");
  private static final Pattern ONCE = Pattern.compile("(?m)^[ \\t]*#[ \\t]*pragma[ \\t]+once\\b.*");
  private static final Pattern GUARD =
      Pattern.compile(
          "#\\s*if(?:ndef\\s+|\\s*!\\s*defined[\\s(]*)(\\w+)[\\s)]*#\\s*define\\s+\\1\\b");
  private static final Pattern CONDITIONAL = Pattern.compile("(?m)^[ \\t]*#[ \\t]*(if|endif)");

  private static final int MOST_CONDITIONAL_COPIES = 3;

  private final Set<Path> own = new LinkedHashSet<>();
  private final Map<Path, Integer> copies = new HashMap<>();
  private final Deque<Path> open = new ArrayDeque<>();
  private boolean marksLines;

  /** Learns from preprocessed text which headers are in use, and which of those are the user's. */
  public OwnHeaders(List<String> preprocessed) {
    for (Matcher marker = MARKER.matcher(String.join("\n", preprocessed)); marker.find(); ) {
      String name = new LineMarkers.Marker(0, 0, marker.group(1)).path();
      // Flag 1 marks the start of a file, and flag 3 a system header.
      boolean entersOwn = marker.group(2).contains("1") && !marker.group(2).contains("3");
      if (entersOwn && name.startsWith("/") && !isSystem(name)) {
        own.add(Path.of(name).normalize());
      }
    }
  }

  /**
   * From now on writes line markers. If the headers are many, it pastes only those that are picked.
   */
  OwnHeaders marking(UnaryOperator<Set<String>> pick) {
    marksLines = true;
    if (own.stream().mapToLong(header -> header.toFile().length()).sum()
        > UsersFiles.MOST_OWN_BYTES) {
      Set<String> picked = pick.apply(own.stream().map(Path::toString).collect(toImmutableSet()));
      own.removeIf(header -> !picked.contains(header.toString()));
    }
    return this;
  }

  private String marker(Path file, int line) {
    return marksLines ? "\n" + LineMarkers.write(new SourceLine(file.toString(), line)) : "";
  }

  public String pasteInto(String text, Path file) {
    return paste(text, file, false);
  }

  private String paste(String text, Path file, boolean isConditional) {
    open.push(file);
    StringBuilder pasted = new StringBuilder(marker(file, 1));
    int position = 0;
    int depth = GUARD.matcher(text).find() && open.size() > 1 ? -1 : 0;
    for (Matcher include = INCLUDE.matcher(text); include.find(); ) {
      String before = text.substring(position, include.start());
      for (Matcher line = CONDITIONAL.matcher(before); line.find(); ) {
        depth += line.group(1).equals("if") ? 1 : -1;
      }
      boolean isHidden = isConditional || depth > 0;
      Optional<Path> header = find(Text.decode(include.group(1)), file);
      String replacement = header.isPresent() ? contents(header.get(), isHidden) : include.group();
      pasted.append(before).append(replacement);
      if (header.isPresent()) {
        pasted.append(
            marker(file, 1 + CharMatcher.is('\n').countIn(text.substring(0, include.end()))));
      }
      position = include.end();
    }
    open.pop();
    return pasted.append(text, position, text.length()).toString();
  }

  /** A guarded header is pasted until it stands in one place that no conditional hides. */
  private String contents(Path header, boolean isConditional) {
    String text = Text.withoutByteOrderMark(SourceFiles.read(header));
    boolean saysOnce = ONCE.matcher(text).find();
    boolean isGuarded = saysOnce || GUARD.matcher(text).find();
    int earlier = copies.getOrDefault(header, 0);
    if (open.contains(header) || (isGuarded && earlier >= MOST_CONDITIONAL_COPIES)) {
      return "";
    }
    copies.put(header, isConditional ? earlier + 1 : MOST_CONDITIONAL_COPIES);
    String pasted = ONCE.matcher(paste(text, header, isConditional)).replaceAll("") + "\n";
    String guard = "PASTED_" + List.copyOf(own).indexOf(header);
    return saysOnce && (isConditional || earlier > 0)
        ? "#ifndef " + guard + "\n#define " + guard + "\n" + pasted + "#endif\n"
        : pasted;
  }

  private Optional<Path> find(String name, Path includer) {
    if (name.contains("\0")) {
      return Optional.empty();
    }
    Path beside = includer.toAbsolutePath().resolveSibling(name).normalize();
    Path tail = Path.of(Path.of(name).normalize().toString().replaceFirst("^(\\.\\./)+", ""));
    return own.contains(beside)
        ? Optional.of(beside)
        : own.stream().filter(path -> path.endsWith(tail)).findFirst();
  }

  /** Builds name installed libraries as they do their own folders. */
  private static boolean isSystem(String path) {
    return path.matches("/usr/(local/)?include/.*") || FamilyTable.isToolkitHeader(path);
  }
}
