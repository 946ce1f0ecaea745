package offcut.core;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The files that are reduced together. They are one text to the passes, with a pragma where each
 * starts, so that a use in one finds its declaration in another, and so that dropping that pragma
 * merges a file into the one before it. Text before any such pragma is the first file's.
 */
public record Bundle(List<Part> parts) {
  /** Starts a file's text. The number is inside an identifier, so that no pass changes it. */
  public static final Pattern SEPARATOR =
      Pattern.compile(
          "(?m)\\n?^[ \\t]*#[ \\t]*pragma[ \\t]+offcut_file_(\\d{1,6})[ \\t]*(?:\\n|\\z)");

  /** How the name of a C++20 module's interface ends. */
  public static final String INTERFACE = ".cppm";

  /** The line marker that makes the whole text a system header. Each file gets a copy of it. */
  private static final Pattern HEADING = Pattern.compile("# 1 \"<\\w+>\" 3\\n");

  private static final Pattern HEADER = Pattern.compile("(?i).*\\.(h|hh|hpp|hxx|cuh|inc|inl)");

  /**
   * One file.
   *
   * @param name relative to the folder of a test
   * @param mayVanish whether it is left out once it is empty
   */
  public record Part(String name, boolean mayVanish) {}

  public static Bundle of(List<String> names) {
    return new Bundle(names.stream().map(name -> new Part(name, false)).toList());
  }

  public static boolean isHeader(String name) {
    return HEADER.matcher(name).matches();
  }

  /** The name of a result's file, where the first is called {@code first}. */
  public static String resultName(String first, int index, String name) {
    String stem = first.replaceFirst("\\.[^.]*$", "");
    String extension = name.replaceFirst("(?s).*?(\\.[^./]*)?$", "$1");
    return index == 0 ? first : stem + "-" + (index + 1) + extension;
  }

  /** The text of the file that holds an offset. */
  public static Span fileAround(String text, int offset) {
    List<MatchResult> separators = SEPARATOR.matcher(text).results().toList();
    int start =
        separators.stream().mapToInt(MatchResult::end).filter(end -> end <= offset).max().orElse(0);
    return Span.of(
        start,
        separators.stream()
            .mapToInt(MatchResult::start)
            .filter(next -> next > offset)
            .min()
            .orElse(text.length()));
  }

  /** The number of separators in a text. Most have none, which a plain search tells far sooner. */
  public static int separatorsIn(String text) {
    return text.contains("offcut_file_") ? (int) SEPARATOR.matcher(text).results().count() : 0;
  }

  /** The line that starts the text of the part with this index. */
  public static String separatorOf(int index) {
    return "#pragma offcut_file_" + (index + 1);
  }

  public String firstName() {
    return parts.get(0).name;
  }

  public List<String> resultNames(String first) {
    return IntStream.range(0, parts.size())
        .mapToObj(i -> resultName(first, i, parts.get(i).name))
        .toList();
  }

  /**
   * Headers and the interfaces of modules come first, since the other files use what they declare.
   */
  public String join(List<String> texts) {
    if (texts.stream().skip(1).allMatch(String::isEmpty)) {
      return texts.get(0);
    }
    return IntStream.range(0, parts.size())
        .filter(i -> !texts.get(i).isEmpty())
        .boxed()
        .sorted(
            comparing(i -> !isHeader(parts.get(i).name) && !parts.get(i).name.endsWith(INTERFACE)))
        .map(i -> "\n" + separatorOf(i) + "\n" + texts.get(i))
        .collect(joining());
  }

  /** The text of each part. */
  public List<String> split(String text) {
    if (parts.size() == 1) {
      return List.of(text);
    }
    Matcher heading = HEADING.matcher(text);
    String lead = heading.lookingAt() ? heading.group() : "";
    List<String> texts = new ArrayList<>(Collections.nCopies(parts.size(), ""));
    int part = 0;
    int start = lead.length();
    for (MatchResult separator : SEPARATOR.matcher(text).results().toList()) {
      String piece = text.substring(start, Math.max(start, separator.start()));
      texts.set(part, concatenate(texts.get(part), piece));
      part = Math.floorMod(Integer.parseInt(separator.group(1)) - 1, parts.size());
      start = separator.end();
    }
    texts.set(part, concatenate(texts.get(part), text.substring(start)));
    return texts.stream().map(own -> own.isEmpty() ? own : lead + own).toList();
  }

  /**
   * The second name that a test finds a file under, if it has one. C-Vise puts {@code src/a.c}
   * there as it is named, and C-Reduce as {@code a.c}, and a script may be written for either.
   */
  public Optional<String> secondName(Part part) {
    String last = lastName(part);
    if (part.mayVanish || last.equals(part.name)) {
      return Optional.empty();
    }
    boolean isAmbiguous =
        parts.stream()
                    .filter(
                        other -> lastName(other).equals(last) || other.name.startsWith(last + "/"))
                    .count()
                > 1
            || part.name.startsWith(last + "/");
    return isAmbiguous ? Optional.empty() : Optional.of(last);
  }

  private static String lastName(Part part) {
    return part.name.substring(part.name.lastIndexOf('/') + 1);
  }

  /** The files of a test, by name. */
  public Map<String, String> files(String text) {
    List<String> texts = split(text);
    Map<String, String> files = new LinkedHashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      if (!parts.get(i).mayVanish || !texts.get(i).isEmpty()) {
        String own = texts.get(i);
        files.put(parts.get(i).name, own);
        secondName(parts.get(i)).ifPresent(name -> files.put(name, own));
      }
    }
    return files;
  }

  /** Undoes {@link #files}. */
  public String textOf(Map<String, String> files) {
    return join(parts.stream().map(part -> files.getOrDefault(part.name, "")).toList());
  }

  private static String concatenate(String before, String after) {
    return before.isEmpty() || before.endsWith("\n") ? before + after : before + "\n" + after;
  }
}
