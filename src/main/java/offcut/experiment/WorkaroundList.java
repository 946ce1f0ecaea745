package offcut.experiment;

import static java.util.Comparator.comparing;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import offcut.store.format.ReportJson.Workaround;

/** The workarounds that a run has found so far, and those that it has tried. Any thread may add. */
public final class WorkaroundList {
  /** How much of the user's build a workaround changes, from the least to the most. */
  public enum Breadth {
    ONE_FLAG,
    ONE_PLACE,
    WHOLE_LINE,
    WHOLE_BUILD,
    ALL_DIRECTIVES
  }

  /** Is told of each new workaround, with the text of its patch if it has one. */
  @FunctionalInterface
  public interface Listener {
    void found(Workaround workaround, Optional<String> patch);
  }

  private final Listener listener;
  private final Map<Workaround, Breadth> found = new LinkedHashMap<>();
  private final Set<String> tried = ConcurrentHashMap.newKeySet();

  public WorkaroundList(Listener listener) {
    this.listener = listener;
  }

  public void add(Workaround workaround, Breadth breadth, Optional<String> patch) {
    if (tried.add(workaround.description())) {
      synchronized (this) {
        found.put(workaround, breadth);
      }
      listener.found(workaround, patch);
    }
  }

  /** A change goes by its description, or by any other key of its own. */
  public void markTried(String change) {
    tried.add(change);
  }

  public synchronized void clear() {
    found.clear();
    tried.clear();
  }

  public boolean hasFound(String description) {
    return all().stream().anyMatch(it -> it.description().equals(description));
  }

  public boolean hasTried(String description) {
    return tried.contains(description);
  }

  /**
   * The narrowest first. What changes the program's meaning or leaves the GPU unused comes last.
   */
  public synchronized List<Workaround> all() {
    return found.entrySet().stream()
        .sorted(
            comparing((Map.Entry<Workaround, Breadth> it) -> !it.getKey().caveat().isEmpty())
                .thenComparing(Map.Entry::getValue))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Whether one has been found that costs the user no more than speed. */
  public boolean hasHarmless() {
    return all().stream().anyMatch(it -> it.caveat().isEmpty());
  }
}
