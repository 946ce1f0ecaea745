package offcut.search;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import offcut.core.Edit;
import offcut.core.Proposal;
import offcut.core.Source;
import offcut.core.Splice;

/**
 * The edits of one plan, best first, and those of them that have been accepted. All apply to the
 * source that was planned for, so an edit stays usable as long as it overlaps no accepted one.
 */
final class EditQueue {
  private final Source base;
  private final Predicate<Source> admissible;
  private final Map<Long, Proposal> proposals = new HashMap<>();
  private final Map<SuccessRates.Group, Deque<Long>> queues = new LinkedHashMap<>();
  private final Claims claimed = new Claims();
  private Edit accepted = Edit.NONE;
  private double acceptedGain;

  /** Proposals whose keys are {@code known} can be asked for by key, but are not queued. */
  EditQueue(Source base, Plan plan, Predicate<Long> known) {
    this.base = base;
    admissible = plan.admissible();
    List<Proposal> bestFirst = new ArrayList<>(plan.proposals());
    bestFirst.sort(comparingDouble(Proposal::gain).reversed());
    for (Proposal proposal : bestFirst) {
      Cancellation.check();
      long key = base.key(proposal.edit());
      if (proposals.putIfAbsent(key, proposal) == null && !known.test(key)) {
        SuccessRates.Group group = SuccessRates.Group.of(proposal);
        queues.computeIfAbsent(group, first -> new ArrayDeque<>()).add(key);
      }
    }
  }

  Proposal proposal(long key) {
    return requireNonNull(proposals.get(key));
  }

  double acceptedGain() {
    return acceptedGain;
  }

  boolean hasAccepted() {
    return !accepted.isEmpty();
  }

  /** The source with these edits and all that are accepted. Several threads may ask at once. */
  Source candidate(List<Long> keys) {
    return base.apply(accepted.and(union(keys)));
  }

  boolean admits(Source candidate) {
    return admissible.test(candidate);
  }

  void accept(List<Long> keys) {
    accepted = accepted.and(union(keys));
    for (long key : keys) {
      claimed.add(proposal(key).edit());
      acceptedGain += proposal(key).gain();
    }
  }

  /** Those keys that are proposed here, and overlap neither an accepted edit nor each other. */
  List<Long> compatible(Collection<Long> keys) {
    Claims batch = new Claims();
    return keys.stream().filter(key -> isOpen(key) && batch.tryAdd(proposal(key).edit())).toList();
  }

  /** The tokens that the most promising queued edit is expected to remove. */
  double bestExpectation(SuccessRates rates) {
    Deque<Long> queue = bestQueue(rates);
    return queue.isEmpty() ? 0 : expectation(queue, rates);
  }

  /** Takes edits from the most promising pass, leaving work for the other jobs. */
  List<Long> nextBatch(SuccessRates rates, int jobs) {
    Deque<Long> queue = bestQueue(rates);
    if (queue.isEmpty()) {
      return List.of();
    }
    int size =
        Math.min(rates.batchSize(proposal(queue.element())), Math.max(1, queue.size() / jobs));
    List<Long> batch = new ArrayList<>();
    Claims claims = new Claims();
    Deque<Long> overlapping = new ArrayDeque<>();
    while (batch.size() < size && overlapping.size() < size && !queue.isEmpty()) {
      long key = queue.remove();
      if (isOpen(key)) {
        (claims.tryAdd(proposal(key).edit()) ? batch : overlapping).add(key);
      }
    }
    overlapping.descendingIterator().forEachRemaining(queue::addFirst);
    return batch;
  }

  /** The queue whose next batch is expected to gain most. It is empty if no edit is left. */
  private Deque<Long> bestQueue(SuccessRates rates) {
    for (Deque<Long> queue : queues.values()) {
      while (!queue.isEmpty()
          && (!isOpen(queue.element()) || rates.isHopeless(proposal(queue.element())))) {
        queue.remove();
      }
    }
    queues.values().removeIf(Deque::isEmpty);
    Comparator<Deque<Long>> byGain = comparingDouble(queue -> expectation(queue, rates));
    return queues.values().stream().max(byGain).orElseGet(ArrayDeque::new);
  }

  private double expectation(Deque<Long> queue, SuccessRates rates) {
    Proposal head = proposal(queue.element());
    return rates.of(head) * head.gain() * Math.min(rates.batchSize(head), queue.size());
  }

  private boolean isOpen(long key) {
    Proposal proposal = proposals.get(key);
    return proposal != null && claimed.admit(proposal.edit());
  }

  Edit union(List<Long> keys) {
    return Edit.all(keys.stream().map(key -> proposal(key).edit()));
  }

  /** The bytes that some edits touch. An insertion claims the byte after it. */
  private static final class Claims {
    private final NavigableMap<Integer, Integer> endByStart = new TreeMap<>();

    boolean admit(Edit edit) {
      for (Splice splice : edit.splices()) {
        Map.Entry<Integer, Integer> before = endByStart.lowerEntry(endOf(splice));
        if (before != null && before.getValue() > splice.start()) {
          return false;
        }
      }
      return true;
    }

    void add(Edit edit) {
      edit.splices().forEach(splice -> endByStart.merge(splice.start(), endOf(splice), Math::max));
    }

    boolean tryAdd(Edit edit) {
      boolean free = admit(edit);
      if (free) {
        add(edit);
      }
      return free;
    }

    private static int endOf(Splice splice) {
      return Math.max(splice.end(), splice.start() + 1);
    }
  }
}
