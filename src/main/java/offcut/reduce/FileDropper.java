package offcut.reduce;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Bundle;
import offcut.core.Edit;
import offcut.core.Proposal;
import offcut.core.Source;
import offcut.oracle.InterestingnessTest;
import offcut.search.Plan;
import offcut.search.Search;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;

/**
 * Empties the sources of a command that its failure does not need. It comes before the headers are
 * expanded, which would multiply the size of each.
 */
public record FileDropper(Search search, boolean keepsMain) {
  private static final String STAGE = "drop-file";
  private static final Pattern MAIN = Pattern.compile("\\bmain\\s*\\(");

  public void run() throws InterruptedException {
    boolean needsMain = keepsMain && MAIN.matcher(search.best().text()).find();
    search.minimise(
        source ->
            new Plan(
                files(source.text()),
                candidate -> !needsMain || MAIN.matcher(candidate.text()).find()));
  }

  /** Empties the sources that a shortened command no longer names. */
  public void dropUnreadBy(InterestingnessTest test) throws InterruptedException {
    Command command = test.command().orElse(null);
    if (command == null || command.sources().size() == 1) {
      return;
    }
    List<String> texts = test.files().split(search.best().text());
    List<String> kept = new ArrayList<>(texts);
    List<Flag> flags = command.flags();
    for (int i = 0; i < command.sources().size(); i++) {
      String name = command.sources().get(i);
      if (!flags.contains(Flag.input(name)) && !name.endsWith(Bundle.INTERFACE)) {
        kept.set(i, "");
      }
    }
    if (!kept.equals(texts)) {
      search.tryCandidate(STAGE, Source.of(test.files().join(kept)));
    }
  }

  private static List<Proposal> files(String text) {
    List<Proposal> proposals = new ArrayList<>();
    int end = text.length();
    for (MatchResult separator : Lists.reverse(Bundle.SEPARATOR.matcher(text).results().toList())) {
      proposals.add(new Proposal(STAGE, Edit.delete(separator.start(), end), 1, 0.8));
      end = separator.start();
    }
    return proposals.size() > 1 ? proposals : List.of();
  }
}
