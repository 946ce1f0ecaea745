package offcut.store.format;

import java.util.List;
import java.util.Optional;
import offcut.core.Location;
import offcut.oracle.Place;

/** The place at fault, in {@code report.json} and {@code manifest.json}. */
public record LocationJson(
    String file,
    Optional<Integer> line,
    String function,
    Optional<Long> execution,
    Optional<List<String>> files,
    Optional<String> workaround) {
  public static LocationJson of(Place place) {
    return new LocationJson(
        place.at().file(),
        Optional.of(place.at().line()).filter(line -> line > 0),
        place.at().function(),
        place.execution(),
        Optional.of(place.files()),
        place.workaround());
  }

  public Place toPlace() {
    return new Place(
        new Location(file, line.orElse(0), function),
        files.orElse(List.of()),
        workaround,
        execution);
  }
}
