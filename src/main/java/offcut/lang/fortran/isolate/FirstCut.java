package offcut.lang.fortran.isolate;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.passes.FortranPassTable;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;
import offcut.search.Search;

/**
 * Finds the code at fault before any pass runs. It tries the construct that the failure's output
 * points to, and else halves the procedures down to one, and then that one's constructs. Each
 * candidate has only the declarations that its code needs, so the tests soon become cheap.
 */
public final class FirstCut {
  /** The passes do as well on a file with fewer statements. */
  private static final int SMALLEST = 30;

  private final Slicer slicer;
  private final FortranFile file;
  private final Search search;
  private final boolean needsMain;

  /** The search is on the flat form, as is the program. */
  public FirstCut(FortranProgram program, Search search, boolean needsMain) {
    slicer = new Slicer(program);
    file = program.file();
    this.search = search;
    this.needsMain = needsMain;
  }

  /** Returns the constructs that it has kept, or none if no cut has kept the failure. */
  public List<Construct> run(Optional<Statement> suspect) throws InterruptedException {
    if (file.statements().size() < SMALLEST) {
      return List.of();
    }
    List<List<Construct>> units = slicer.code();
    List<Construct> kept = List.of();
    if (suspect.isPresent()) {
      Construct outermost = Slicer.outermostIn(file, file.constructOf(suspect.get()));
      Optional<Construct> unit =
          outermost.isUnit() ? Optional.of(outermost) : file.unitAround(outermost);
      List<Construct> whole =
          units.stream()
              .filter(it -> file.unitAround(it.get(0)).equals(unit))
              .findFirst()
              .orElse(List.of());
      List<Construct> alone = whole.contains(outermost) ? List.of(outermost) : whole;
      kept =
          whole.isEmpty()
              ? kept
              : firstThatFails(Stream.of(alone, whole).distinct().toList(), it -> it).orElse(kept);
    }
    if (kept.isEmpty()) {
      List<List<Construct>> fewer =
          halve(units, some -> ImmutableList.copyOf(Iterables.concat(some)));
      kept = fewer.size() < units.size() ? ImmutableList.copyOf(Iterables.concat(fewer)) : kept;
      if (fewer.size() != 1) {
        return kept;
      }
    }
    List<Construct> start = kept.isEmpty() ? units.get(0) : kept;
    List<Construct> fewer = halve(start, it -> it);
    return fewer.size() < start.size() ? fewer : kept;
  }

  /** Goes on in the half that still fails, or else in the middle half, for as long as one does. */
  private <T> List<T> halve(List<T> all, Function<List<T>, List<Construct>> code)
      throws InterruptedException {
    int size = all.size();
    if (size < 2) {
      return all;
    }
    List<List<T>> halves =
        Lists.newArrayList(List.of(all.subList(0, size / 2), all.subList(size / 2, size)));
    if (size > 3) {
      halves.add(all.subList(size / 4, size - size / 4));
    }
    Optional<List<T>> failing = firstThatFails(halves, code);
    return failing.isPresent() ? halve(failing.get(), code) : all;
  }

  private <T> Optional<T> firstThatFails(List<T> choices, Function<T, List<Construct>> code)
      throws InterruptedException {
    for (List<T> pair : Lists.partition(choices, 2)) {
      List<Source> candidates =
          pair.stream().map(it -> slicer.keeping(code.apply(it), needsMain)).toList();
      Optional<Source> failing = search.tryFirstOf(FortranPassTable.SLICE, candidates);
      if (failing.isPresent()) {
        return Optional.of(pair.get(candidates.indexOf(failing.get())));
      }
    }
    return Optional.empty();
  }
}
