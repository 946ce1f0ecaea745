package offcut.pipeline;

import java.io.IOException;
import java.util.List;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.search.Search;

/** Uses a faster form of the test for as long as the user's own test agrees with it. */
final class Checkpoints {
  private final Search search;
  private final Oracle users;
  private final Progress progress;
  private Source confirmed;
  private boolean onShortcut;

  Checkpoints(Search search, Oracle users, Progress progress) {
    this.search = search;
    this.users = users;
    this.progress = progress;
    confirmed = search.best();
  }

  /** Switches to the first of the shortcuts under which the best source reproduces. */
  void takeShortcut(List<Oracle> shortcuts) throws InterruptedException {
    for (Oracle shortcut : shortcuts) {
      if (search.tester().ask(shortcut, "shortcut", search.best()).reproduces()) {
        search.tester().use(shortcut);
        onShortcut = true;
        return;
      }
    }
  }

  void run(Stage stage) throws IOException, InterruptedException {
    stage.run();
    if (!confirm()) {
      progress.note(
          "A faster form of the command misled the search; going back and using the command itself.");
      stage.run();
      confirm();
    }
  }

  /** Returns whether the best source stands. If not, the last one that did is the best again. */
  boolean confirm() throws InterruptedException {
    if (!onShortcut
        || confirmed.equals(search.best())
        || search.tester().ask(users, "checkpoint", search.best()).reproduces()) {
      confirmed = search.best();
      return true;
    }
    onShortcut = false;
    search.tester().use(users);
    search.revert(confirmed);
    return false;
  }
}
