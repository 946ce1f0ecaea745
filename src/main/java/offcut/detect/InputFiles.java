package offcut.detect;

import com.google.common.collect.Maps;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.OutputComparison;
import offcut.search.SubsetSearch;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/**
 * Finds the files that a program opens by itself, such as an input deck. Without its deck a program
 * may fall back to defaults, and so run another problem than the user's.
 *
 * @param draft builds the program and runs it
 */
record InputFiles(InterestingnessTest draft, Source original, Runner runner) {
  private static final Pattern QUOTED = Pattern.compile("[\"']([\\w.][\\w./+-]{0,200}) *(?=[\"'])");
  private static final Pattern WORD = Pattern.compile("([\\w.][\\w./+-]{0,200})");

  /**
   * Of the files that the source quotes or the run has named, those without which the program does
   * something else. Any other must not be copied, since copies end up in the attachment.
   *
   * @param bare a run without any of them
   */
  Map<String, String> neededAfter(Observation bare) throws InterruptedException {
    Map<String, String> named = named(bare);
    if (named.isEmpty()) {
      return named;
    }
    Observation full = runWith(named);
    if (isSame(full, bare, new OutputComparison(0, Set.of()))) {
      return Map.of();
    } else if (named.size() == 1
        && full.last().printed().lines().count() != bare.last().printed().lines().count()) {
      // No timing explains that, so a run is spared.
      return named;
    }
    OutputComparison comparison =
        OutputComparison.ignoringNoiseIn(full.last(), runWith(named).last(), 0);
    if (isSame(full, bare, comparison)) {
      return Map.of();
    }
    List<String> needed =
        SubsetSearch.minimal(
            List.copyOf(named.keySet()),
            1,
            some ->
                !some.isEmpty()
                    && isSame(full, runWith(Maps.filterKeys(named, some::contains)), comparison));
    return Maps.filterKeys(named, needed::contains);
  }

  private Map<String, String> named(Observation bare) {
    Command command = draft.command().orElseThrow();
    Path folder = command.origin().folder();
    Map<String, String> named = new TreeMap<>();
    Stream.concat(
            QUOTED.matcher(original.text()).results(), WORD.matcher(bare.last().output()).results())
        .map(word -> Path.of(word.group(1)).normalize())
        .distinct()
        .filter(path -> !path.startsWith("..") && Files.isRegularFile(folder.resolve(path)))
        .filter(path -> !folder.resolve(path).equals(command.origin().output()))
        .map(Path::toString)
        .filter(name -> !SourceNames.isSource(name) && !SourceNames.isCFamily(name))
        .filter(name -> !name.equals(command.outputName()) && !draft.copies().containsKey(name))
        .forEach(name -> named.put(name, folder.resolve(name).toString()));
    return named;
  }

  private Observation runWith(Map<String, String> files) throws InterruptedException {
    return draft.alsoCopying(files).observe(original, runner);
  }

  private static boolean isSame(Observation one, Observation other, OutputComparison comparison) {
    return one.status() == other.status()
        && comparison.isSame(one.last().printed(), other.last().printed());
  }
}
