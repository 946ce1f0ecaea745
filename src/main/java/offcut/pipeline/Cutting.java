package offcut.pipeline;

import java.io.IOException;
import java.util.function.Predicate;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.exec.Runner;
import offcut.names.Demands;
import offcut.search.Search;
import offcut.syntax.KeptLines;

/** The phase that makes the source small and readable, with its checkpoints. */
final class Cutting {
  private final Workshop shop;
  private final Oracle alsoRequired;
  private final Checkpoints checkpoints;

  /** Candidates must satisfy the user's test and {@code alsoRequired}. */
  Cutting(Workshop shop, Oracle alsoRequired, Steadiness steadiness) {
    this.shop = shop;
    this.alsoRequired = alsoRequired;
    Oracle users =
        shop.findings().users().reproducer().on(new OtherCrashes(shop)).and(alsoRequired);
    shop.tester().use(users);
    checkpoints = new Checkpoints(shop.search(), users, steadiness, shop.progress());
  }

  void run() throws IOException, InterruptedException {
    Search search = shop.search();
    Settings settings = shop.settings();
    Demands demands = shop.findings().demands();
    Predicate<Source> keepsLines = KeptLines.intactFrom(search.best());
    Runner watched = Shortcuts.runner(shop.findings().users(), new OtherCrashes(shop));
    checkpoints.run(
        () -> {
          if (!demands.links() && settings.selects("delete-run")) {
            shop.progress().stage("chunking");
            Chunking.run(search, keepsLines);
          }
          Shrinking shrinking =
              new Shrinking(search, demands, settings, keepsLines, shop.progress());
          shrinking.slice(shop.headStart());
          checkpoints.takeShortcut(
              Shortcuts.of(shop.findings().users(), shop.runner()).stream()
                  .map(shortcut -> shortcut.on(watched).and(alsoRequired))
                  .toList());
          shrinking.reduce();
          shop.progress().stage("formatting");
          new Polishing(search, demands, settings, keepsLines, shop.runner()).run();
          checkpoints.confirm();
        });
  }

  /** Leaves a best source that fails, when there is no time to search on. */
  void settle() throws InterruptedException {
    checkpoints.settle();
  }
}
