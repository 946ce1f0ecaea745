package offcut.pipeline;

import offcut.exec.Crew;
import offcut.exec.Runner;
import offcut.search.Search;
import offcut.search.Tester;

/** What the stages of one sitting work with. */
record Workshop(
    Journal journal,
    Search search,
    Runner runner,
    Crew crew,
    HeadStart headStart,
    Progress progress) {
  Settings settings() {
    return journal.manifest().settings();
  }

  boolean readsAsC() {
    return journal.manifest().readsAsC();
  }

  Findings findings() {
    return journal.findings();
  }

  Tester tester() {
    return search.tester();
  }
}
