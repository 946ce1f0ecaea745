package offcut.exec.sandbox;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.exec.HiddenFolder;
import offcut.exec.Step;

/** Rewrites a step so that it runs with a {@link HiddenFolder}. */
public final class FolderHiding {
  private FolderHiding() {}

  /**
   * The step in a mount namespace of its own.
   *
   * @param workRoot holds the test's own folder, and so stays visible
   */
  public static Step wrap(Step step, HiddenFolder hidden, Path workRoot) {
    Path folder = Path.of(hidden.path());
    List<String> words = new ArrayList<>(Text.words("unshare --map-root-user --mount sh -c"));
    words.addAll(List.of(Text.resource(FolderHiding.class, "hide.sh"), "sh", hidden.path()));
    // No path is made inside one that is already visible, which would make it in the real folder.
    List<Path> shown = new ArrayList<>();
    for (Path path :
        Stream.concat(Stream.of(workRoot), hidden.visible().stream().map(Path::of))
            .sorted()
            .toList()) {
      if (path.startsWith(folder) && shown.stream().noneMatch(path::startsWith)) {
        shown.add(path);
        words.add("./" + folder.relativize(path));
      }
    }
    words.add("--");
    words.addAll(step.arguments());
    return step.running(words);
  }
}
