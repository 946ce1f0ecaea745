package offcut.report;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.exec.Folders;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.message.PathNames;

/** Takes the user's folder names out of text that is to be posted in public. */
public final class PrivatePaths {
  private static final String USUAL_ROOTS = "/(?:home|Users)/[\\w.-]+|/root|(?:/var)?/tmp";

  /**
   * A site may keep its users' work in any other folder at the top, such as /lustre or /scratch.
   */
  private static final List<String> OTHER_ROOTS =
      Folders.namesIn(Path.of("/")).stream()
          .filter(name -> !name.matches("proc|sys|sbin") && Files.isDirectory(Path.of("/", name)))
          .map(name -> "/" + name)
          .toList();

  private static final Pattern PLAIN_PATH = Pattern.compile("[\\w./+-]*");

  /** What ends a path, unless there is a folder whose name holds it. */
  private static final CharMatcher DELIMITER =
      CharMatcher.whitespace().or(CharMatcher.anyOf("'\"`:,()<>|"));

  private static final Pattern FOLDER = Pattern.compile("([^/\\n]{0,255}+)/");

  private PrivatePaths() {}

  /** The folders of a command and of its source. */
  static List<Path> foldersOf(InterestingnessTest test) {
    return test.command().stream()
        .flatMap(command -> Stream.of(command.origin().folder(), command.source().getParent()))
        .filter(folder -> !SourceNames.isOfTheSystem(folder))
        .toList();
  }

  /**
   * Leaves only the last name of each path that is no part of the system, and a dot for one of
   * these folders.
   */
  public static String hide(String text, List<Path> folders) {
    Stream<String> fromEnvironment =
        Stream.of("HOME", "TMPDIR").flatMap(name -> Stream.ofNullable(System.getenv(name)));
    String roots =
        Stream.concat(folders.stream().map(Path::toString), fromEnvironment)
            .filter(root -> root.matches("/[^/].*"))
            .sorted(comparingInt(String::length).reversed())
            .map(root -> Pattern.quote(root) + "|")
            .collect(joining("", "", USUAL_ROOTS));
    String regex =
        "(?<![\\w./-])(?:-[a-zA-Z]+)?("
            + roots
            + OTHER_ROOTS.stream().map(top -> "|" + Pattern.quote(top) + "(?=/)").collect(joining())
            + ")(?![\\w.-])";
    Matcher root = Pattern.compile(regex).matcher(text);
    StringBuilder hidden = new StringBuilder();
    int done = 0;
    while (root.find(done)) {
      Matcher path = PLAIN_PATH.matcher(text).region(root.start(1), text.length());
      if (path.lookingAt()
          && SourceNames.isOfTheSystem(Path.of(path.group()).normalize())
          && OTHER_ROOTS.contains(root.group(1))) {
        hidden.append(text, done, path.end());
        done = path.end();
        continue;
      }
      hidden.append(text, done, root.start(1));
      done = Math.max(root.end(), lastNameAt(text, root.start(1)));
      done += text.startsWith("/", done) ? 1 : 0;
      if (done == text.length() || DELIMITER.matches(text.charAt(done))) {
        hidden.append('.');
      }
    }
    return hidden.append(text, done, text.length()).toString();
  }

  /**
   * Where the last name of a path starts. Whether a space is within the path or after it is a
   * question for the disk, and for the look of the text only if neither reading is there.
   */
  private static int lastNameAt(String text, int start) {
    int byItsLook = PathNames.lastNameAt(text, start);
    Matcher folder = FOLDER.matcher(text);
    int at = start;
    while (folder.region(at, text.length()).lookingAt()) {
      int delimiter = DELIMITER.indexIn(folder.group(1));
      if (delimiter >= 0
          && !file(text.substring(start, folder.end())).isDirectory()
          && (folder.end() > byItsLook || file(text.substring(start, at + delimiter)).exists())) {
        break;
      }
      at = folder.end();
    }
    return at;
  }

  /** The file of a path that may be escaped for a shell or a string literal. */
  private static File file(String path) {
    return new File(path.replace("'\\''", "'").replace("\\", ""));
  }
}
