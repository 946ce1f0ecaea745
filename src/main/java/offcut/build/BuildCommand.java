package offcut.build;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import offcut.core.OffcutException;
import offcut.core.ShellWords;

/**
 * A command of a build, behind an {@code env} if it has variables of its own, and the folder that
 * it runs in.
 */
public record BuildCommand(List<String> words, Path folder) {

  /** The commands of a shell line, which may be joined by {@code &&} and may change the folder. */
  public static List<BuildCommand> in(String line, Path start) {
    List<BuildCommand> commands = new ArrayList<>();
    Path folder = start;
    try {
      for (String part : Splitter.on("\0&&\0").split(String.join("\0", ShellWords.split(line)))) {
        List<String> words = Splitter.on('\0').splitToList(part);
        if (words.size() == 2 && words.get(0).equals("cd")) {
          folder = folder.resolve(words.get(1)).normalize();
        } else {
          commands.add(new BuildCommand(words, folder));
        }
      }
    } catch (OffcutException notPlainWords) {
      // A recipe with more of the shell's syntax in it is no compile or link.
    }
    return commands;
  }
}
