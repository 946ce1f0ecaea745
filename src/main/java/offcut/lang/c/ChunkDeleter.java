package offcut.lang.c;

import com.google.common.primitives.ImmutableIntArray;
import java.util.ArrayList;
import java.util.List;
import offcut.core.Edit;
import offcut.core.Proposal;
import offcut.core.Source;
import offcut.core.Span;
import offcut.lang.c.syntax.LongLists;
import offcut.lang.c.syntax.TopLevelSplitter;
import offcut.search.Plan;
import offcut.search.Search;

/**
 * Deletes halves, quarters and so on of a very long list, or of a source that is too large to be
 * parsed whole. It needs no tree, and plans few edits however many items there are.
 */
final class ChunkDeleter {
  /** What a tree and its names take, roughly. */
  static final int BYTES_PER_TOKEN = 400;

  /** With more tokens, a source loses chunks before the passes see it. */
  static final int GIGANTIC = 1_500_000;

  private static final int MOST_CHUNKS = 64;
  private static final int SMALL_ENOUGH = 200_000;
  private static final int PATIENCE = 14;

  private ChunkDeleter() {}

  static void run(Search search) throws InterruptedException {
    if (search.size().tokens() > GIGANTIC) {
      search.minimise(
          source -> search.size().tokens() < SMALL_ENOUGH ? Plan.NOTHING : chunks(source),
          PATIENCE);
    }
  }

  /** The chunks of long lists. A header's declarations are better left to the slice. */
  static List<Proposal> ofLongLists(Source source) {
    List<Proposal> proposals = new ArrayList<>();
    for (LongLists.Items list : LongLists.in(source.text())) {
      ImmutableIntArray cuts = list.cuts();
      if (list.hasCommas() || !source.isLibrary(Span.of(cuts.get(0) - 1, cuts.get(0)))) {
        addChunks(cuts.get(0), cuts.subArray(1, cuts.length()), proposals);
      }
    }
    return proposals;
  }

  private static Plan chunks(Source source) {
    List<Proposal> proposals = new ArrayList<>();
    addChunks(0, TopLevelSplitter.ends(source.text()), proposals);
    proposals.addAll(ofLongLists(source));
    return new Plan(proposals, candidate -> true);
  }

  private static void addChunks(int first, ImmutableIntArray ends, List<Proposal> proposals) {
    for (long count = 2; count <= Math.min(MOST_CHUNKS, ends.length()); count *= 2) {
      int start = first;
      for (int chunk = 1; chunk <= count; chunk++) {
        int end = ends.get((int) (chunk * (long) ends.length() / count) - 1);
        proposals.add(new Proposal("delete-chunk", Edit.delete(start, end), end - start, 0.3));
        start = end;
      }
    }
  }
}
