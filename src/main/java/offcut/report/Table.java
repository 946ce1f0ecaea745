package offcut.report;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.exec.Crew;
import offcut.oracle.Finding;
import offcut.store.Report;
import offcut.toolchain.Command;
import offcut.toolchain.Compilers;
import offcut.toolchain.Variant;

/** How the result fares under each variant of its command. */
public record Table(List<Report.Cell> cells, List<Report.LeftOut> leftOut) {
  static final Table EMPTY = new Table(List.of(), List.of());

  /** The compilers are those that the user named, or else all versions on PATH. */
  public static List<Variant> variants(Command command, List<String> compilers) {
    return Variant.all(
        command,
        compilers.isEmpty()
            ? Compilers.versionsOf(command)
            : Stream.concat(Stream.of(command.program()), compilers.stream()).toList());
  }

  static Table of(Specimen specimen, List<String> compilers, Lab lab, Crew crew)
      throws IOException, InterruptedException {
    List<Table> rows =
        crew.map(variants(specimen.command(), compilers), variant -> row(variant, specimen, lab));
    return new Table(
        rows.stream().flatMap(row -> row.cells.stream()).toList(),
        rows.stream().flatMap(row -> row.leftOut.stream()).toList());
  }

  private static Table row(Variant variant, Specimen specimen, Lab lab)
      throws IOException, InterruptedException {
    String axis = Ascii.toLowerCase(variant.vary().name());
    Lab.Setup setup = lab.prepare(variant, specimen.finding());
    if (setup instanceof Lab.Setup.Lacking lacking) {
      return new Table(
          List.of(), List.of(new Report.LeftOut(axis, variant.value(), lacking.reason())));
    }
    Finding finding = ((Lab.Setup.Ready) setup).finding();
    Lab.Trial trial = lab.run(finding, specimen.source());
    Optional<String> obstacle =
        trial.fate() == Report.Fate.FAILS_DIFFERENTLY ? lab.obstacle(finding) : Optional.empty();
    if (obstacle.isPresent()) {
      return new Table(
          List.of(), List.of(new Report.LeftOut(axis, variant.value(), obstacle.get())));
    }
    return new Table(
        List.of(
            new Report.Cell(
                axis,
                variant.value(),
                trial.fate(),
                trial.message(),
                ReproScript.failingLines(finding, specimen.name()))),
        List.of());
  }
}
