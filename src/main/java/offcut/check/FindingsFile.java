package offcut.check;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Defect;
import offcut.core.Finding;
import offcut.core.Location;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.lang.lower.Protocol;
import offcut.lang.lower.Sites;

/** Reads what the checker's runtime has written; see findings.c. */
final class FindingsFile {
  private static final Pattern DEFECT = Pattern.compile("defect (\\d+) (\\d+) (\\d+) (.*)");
  private static final Pattern LINE = Pattern.compile("line (.+):([1-9]\\d{0,8})( .*)?");

  /** For these the line to change is the directive's, and not that of the access. */
  private static final Set<Defect> OF_A_CLAUSE =
      EnumSet.of(Defect.ABSENT, Defect.UNSET_ON_DEVICE, Defect.NOT_COPIED_BACK);

  private FindingsFile() {}

  static CheckedRun read(Observation observed, Map<Long, Sites.Site> sites) {
    List<Finding> findings = new ArrayList<>();
    Optional<String> obstacle =
        Optional.of("it runs too long").filter(any -> observed.wasStopped());
    Optional<Location> abortsAt = Optional.empty();
    boolean isPortable = true;
    for (String entry :
        Splitter.onPattern("\n(?!stack|line |site )")
            .split(Text.decode(observed.file().orElse("")))) {
      List<String> lines = entry.lines().toList();
      Matcher defect = DEFECT.matcher(entry);
      if (defect.lookingAt()) {
        findings.add(findingOf(defect, placesIn(lines, sites), sites));
      } else if (entry.startsWith("stopped ")) {
        obstacle = Optional.of(entry.substring("stopped ".length()));
      } else if (entry.startsWith("aborts")) {
        abortsAt = placesIn(lines, sites).stream().findFirst();
      }
      isPortable &= !entry.equals("unportable");
    }
    return new CheckedRun(Optional.of(observed), obstacle, findings, isPortable, abortsAt);
  }

  private static Finding findingOf(
      Matcher head, List<Location> places, Map<Long, Sites.Site> sites) {
    Defect defect = Protocol.defectOf(Integer.parseInt(head.group(1)));
    Sites.Site variable = sites.get(Long.parseLong(head.group(3)));
    boolean blamesEarlier =
        OF_A_CLAUSE.contains(defect) || head.group(4).endsWith("a write and a read");
    List<Location> ordered =
        (blamesEarlier ? Lists.reverse(places) : places).stream().distinct().toList();
    return new Finding(
        defect,
        head.group(4),
        variable == null ? "" : variable.subject(),
        ordered,
        Long.parseLong(head.group(2)));
  }

  /** The line of each site, and of each stack the innermost line that is the user's. */
  private static List<Location> placesIn(List<String> lines, Map<Long, Sites.Site> sites) {
    List<Location> places = new ArrayList<>();
    boolean isWanted = false;
    for (String line : lines) {
      Matcher frame = LINE.matcher(line);
      Sites.Site site =
          line.matches("site \\d+")
              ? sites.get(Long.parseLong(line.substring("site ".length())))
              : null;
      if (site != null) {
        places.add(new Location(site.line().file(), site.line().line(), ""));
      } else if (isWanted && frame.matches() && UsersLines.isUsers(frame.group(1))) {
        places.add(
            new Location(
                UsersLines.withoutTestFolder(frame.group(1)),
                Integer.parseInt(frame.group(2)),
                ""));
        isWanted = false;
      }
      isWanted |= line.equals("stack");
    }
    return places;
  }
}
