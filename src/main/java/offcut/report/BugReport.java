package offcut.report;

import com.google.common.collect.Iterables;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import offcut.core.Source;
import offcut.exec.Crew;
import offcut.exec.Folders;
import offcut.store.AtomicFiles;
import offcut.store.OutputFolder;
import offcut.store.Report;
import offcut.toolchain.Driver;
import offcut.toolchain.Variant;

/** The experiments on a result, and the files that tell of them. */
public final class BugReport {
  private final Specimen specimen;
  private final Page page;
  private final Optional<String> searchLink;

  private BugReport(Specimen specimen, Page page, Optional<String> searchLink) {
    this.specimen = specimen;
    this.page = page;
    this.searchLink = searchLink;
  }

  /** The drifted variants are those under which the original passes and the result does not. */
  public static BugReport investigate(
      Specimen specimen, List<String> compilers, List<Variant> drifted, Lab lab, Crew crew)
      throws IOException, InterruptedException {
    Transcript transcript = Transcript.of(specimen, lab.runner());
    if (specimen.finding().command().isEmpty()) {
      return new BugReport(
          specimen,
          new Page(
              specimen, transcript, Table.EMPTY, List.of(), new IrReduction.Absent(""), drifted),
          Optional.empty());
    }
    Page page =
        new Page(
            specimen,
            transcript,
            Table.of(specimen, compilers, lab, crew),
            NearbyChanges.find(specimen, lab, crew),
            new IrReduction(specimen, lab, crew.jobs()).run(),
            drifted);
    Driver.Family family = lab.compiler(specimen.command(), specimen.finding()).driver().family();
    return new BugReport(specimen, page, Headline.searchLink(specimen.finding(), family));
  }

  public Table table() {
    return page.table();
  }

  public List<Report.Nearby> nearby() {
    return page.nearby();
  }

  public Optional<String> searchLink() {
    return searchLink;
  }

  /** Why there is no IR, where some was to be expected. */
  public Optional<String> whyNoIr() {
    return page.ir() instanceof IrReduction.Absent absent && !absent.reason().isEmpty()
        ? Optional.of(absent.reason().replace("`", ""))
        : Optional.empty();
  }

  /** Removes the files that tell of an earlier result. */
  public static void removeFrom(OutputFolder folder) throws IOException {
    for (String name : List.of(OutputFolder.REPORT, OutputFolder.IR, OutputFolder.ATTACHMENT)) {
      Files.deleteIfExists(folder.file(name));
    }
  }

  /** The attachment takes {@code report.json} as it is in the folder by now. */
  public void writeTo(OutputFolder folder) throws IOException {
    removeFrom(folder);
    AtomicFiles.write(folder.file(OutputFolder.REPORT), page.text());
    if (page.ir() instanceof IrReduction.Found found) {
      AtomicFiles.write(folder.file(OutputFolder.IR), Source.of(found.text()).bytes());
    }
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      for (String name :
          Iterables.concat(
              specimen.files().keySet(),
              List.of(
                  OutputFolder.SCRIPT,
                  OutputFolder.REPORT,
                  OutputFolder.FIGURES,
                  OutputFolder.IR,
                  OutputFolder.DEPENDENCIES))) {
        for (Path file :
            Files.exists(folder.file(name))
                ? Folders.filesUnder(folder.file(name))
                : List.<Path>of()) {
          zip.putNextEntry(new ZipEntry(folder.path().relativize(file).toString()));
          Files.copy(file, zip);
        }
      }
    }
    AtomicFiles.write(folder.file(OutputFolder.ATTACHMENT), archive.toByteArray());
  }
}
