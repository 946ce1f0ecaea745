package offcut.build;

import static java.util.Comparator.comparingInt;

import com.google.common.base.Ascii;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.store.SourceFiles;
import offcut.toolchain.NearbySources;
import offcut.toolchain.command.SourceNames;

/** Puts the source of a Fortran module before those that use it. */
final class FortranOrder {

  private final Map<String, Path> byModule = new HashMap<>();
  private final Set<Path> visited = new HashSet<>();
  private final List<Path> ordered = new ArrayList<>();

  private FortranOrder() {}

  /** Items with other sources keep their order. */
  static <T> List<T> of(List<T> items, Function<T, Path> sourceOf) {
    FortranOrder order = new FortranOrder();
    List<Path> sources = items.stream().map(sourceOf).toList();
    for (Path source : sources) {
      namesIn(source, NearbySources.FORTRAN_MODULE)
          .forEach(module -> order.byModule.putIfAbsent(module, source));
    }
    sources.forEach(order::add);
    return items.stream()
        .sorted(comparingInt(item -> order.ordered.indexOf(sourceOf.apply(item))))
        .toList();
  }

  private void add(Path source) {
    if (visited.add(source)) {
      namesIn(source, NearbySources.FORTRAN_USE).stream()
          .filter(byModule::containsKey)
          .map(byModule::get)
          .forEach(this::add);
      ordered.add(source);
    }
  }

  private static List<String> namesIn(Path source, Pattern form) {
    if (!SourceNames.isFortran(source.toString())) {
      return List.of();
    }
    return form.matcher(Text.withoutByteOrderMark(SourceFiles.read(source)))
        .results()
        .map(found -> Ascii.toLowerCase(found.group(1)))
        .toList();
  }
}
