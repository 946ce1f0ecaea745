package offcut.experiment;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import offcut.core.Markdown;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.detect.kind.Worse;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Variant;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.message.Signature;

/** For a failure of {@code --worse}: the figures under each version, and a test of the figure. */
public final class GapSection implements Experiment {
  private static final String FOLDER = "regression";

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    InterestingnessTest test = reduced.test();
    if (!(test.failure().signature() instanceof Signature.Gap gap)) {
      return Result.NOTHING;
    }
    List<String> rows = new ArrayList<>();
    Optional<Worse.Figures> own = Optional.empty();
    for (Variant version : Variant.all(investigation.compiler(), reduced.compilers())) {
      if (version.vary() == Variant.Axis.COMPILER
          && investigation.budget().allows("the figure under " + version.value())
          && investigation.variants().prepare(version, test)
              instanceof VariantRunner.Setup.Ready ready) {
        Optional<Worse.Figures> figures =
            Worse.figuresOf(ready.test(), reduced.source(), investigation.variants().runner());
        figures.ifPresent(
            it ->
                rows.add(
                    Markdown.row(
                        Markdown.cell(version.value()),
                        Worse.plain(it.value()),
                        Worse.plain(it.reference()))));
        own = ready.test().equals(test) ? figures : own;
      }
    }
    List<String> parts = Lists.newArrayList("## Figures");
    parts.add(
        "The command above compares two builds, with a script that `repro.sh` holds. It fails if the second has "
            + Worse.plain(gap.ratio())
            + " times as much as the first, and "
            + Worse.plain(gap.difference())
            + " more."
            + (gap.isOfCompile()
                ? " It ends the second build there; the table has whole builds, in CPU seconds or megabytes."
                : ""));
    parts.add(Markdown.table(List.of("compiler", gap.measure(), "reference"), rows.stream()));
    parts.add(
        "A workaround in this report closes the gap in this one figure, and may cost in others.");
    Map<String, String> files = new TreeMap<>();
    if (own.isPresent() && !gap.isOfCompile()) {
      Stream.of(
              reduced.files(),
              test.failure().kind().helpers(),
              Map.of("test.sh", script(reduced, gap, own.get())))
          .forEach(some -> some.forEach((name, text) -> files.put(FOLDER + "/" + name, text)));
      parts.add(
          "`"
              + FOLDER
              + "/test.sh COMPILER` fails if that compiler has the gap, and needs no reference.");
    }
    return new Result(parts, Map.of(), files, List.of());
  }

  /** The reference's figure is a constant in it, as a time or an amount of memory could not be. */
  private static String script(ReducedCase reduced, Signature.Gap gap, Worse.Figures figures) {
    List<String> words = Worse.measurable(gap, reduced.command()).on(reduced.name());
    List<String> line =
        Worse.line(
            gap, Worse.plain(figures.reference()), ShellWords.join(words.subList(1, words.size())));
    return Text.encode(
        """
        #!/bin/sh
        # Exits with 1 if the compiler that it is given has the gap, and with 0 if it has not.
        COMPILER=$(command -v -- "${1-%s}") && export COMPILER="$(readlink -f -- "${COMPILER%%/*}")/${COMPILER##*/}" || exit 125
        scratch=$(mktemp -d) && cp -- "$(dirname -- "$0")"/* "$scratch" && cd "$scratch" || exit 125
        trap 'rm -rf "$scratch"' EXIT
        %s '"$COMPILER" '%s
        """
            .formatted(
                SourceNames.withoutFolder(words.get(0)).replaceAll("[^\\w.+-]", "_"),
                ShellWords.join(line.subList(0, line.size() - 1)),
                ShellWords.quote(line.get(line.size() - 1))));
  }
}
