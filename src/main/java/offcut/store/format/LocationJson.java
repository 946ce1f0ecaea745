package offcut.store.format;

import offcut.core.Location;

/** The place at fault, in {@code report.json} and {@code manifest.json}. */
public record LocationJson(String file, int line, String function) {
  public static LocationJson of(Location location) {
    return new LocationJson(location.file(), location.line(), location.function());
  }

  public Location toLocation() {
    return new Location(file, line, function);
  }
}
