package offcut.report;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Markdown;
import offcut.core.OffcutException;
import offcut.detect.DeviceProbe;
import offcut.exec.Folders;
import offcut.exec.ParallelExecutor;
import offcut.experiment.BlameFinder;
import offcut.experiment.Budget;
import offcut.experiment.Experiment;
import offcut.experiment.Investigation;
import offcut.experiment.ReducedCase;
import offcut.experiment.VariantRunner;
import offcut.experiment.advice.Workarounds;
import offcut.oracle.InterestingnessTest;
import offcut.store.AtomicFiles;
import offcut.store.OutputFolder;
import offcut.toolchain.blame.Blame;

/**
 * The files that describe a reduced case, and the experiments on it, to a maintainer.
 *
 * @param outside the files that the case needs, and that the attachment lacks
 */
public record BugReport(
    ReducedCase reduced,
    List<Experiment.Result> results,
    Optional<String> searchLink,
    List<String> keywords,
    List<String> outside) {
  private static final String SKIPPED = "no_time_for";

  public BugReport(ReducedCase reduced, List<Experiment.Result> results) {
    this(reduced, results, Optional.empty(), List.of(), OutsideFiles.namedBy(reduced));
  }

  /** Runs all experiments, if the report may be for a tracker. */
  public static BugReport investigate(
      ReducedCase reduced,
      Optional<Investigation.Original> original,
      Budget budget,
      VariantRunner variants,
      int jobs)
      throws InterruptedException {
    InterestingnessTest test = reduced.test();
    if (test.command().isEmpty() || !reduced.verdict().fault().mayBeCompilers()) {
      return new BugReport(reduced, List.of());
    }
    if (reduced.isUnfounded()) {
      List<Experiment.Result> answers =
          Lists.newArrayList(
              new Experiment.Result(
                  List.of(
                      "With no build under which it works, this case shows no fault of a compiler, so it is not for a tracker. Give `--reference` if such a build exists."),
                  Map.of()));
      original.ifPresent(
          it -> answers.add(Workarounds.sectionSoFar(it.place(), it.workarounds().all())));
      return new BugReport(reduced, answers);
    }
    List<String> outside = OutsideFiles.find(reduced, variants.runner(), budget, jobs);
    ParallelExecutor executor = new ParallelExecutor(jobs);
    BlameFinder finder = new BlameFinder(test, reduced.source(), variants, executor, budget);
    Blame found = original.isPresent() ? finder.findFor(original.get()) : finder.find();
    // The result or its short command may have lost the device that the original had.
    boolean isOfHost =
        reduced.transcript().ranOnHost()
            || (test.runsProgram()
                && !DeviceProbe.isForDevice(test.command().get(), reduced.source()));
    Blame blame = isOfHost ? found.onHost() : found;
    List<Experiment.Result> results = new ArrayList<>();
    for (Experiment experiment : ExperimentTable.ALL) {
      results.add(
          experiment.run(
              new Investigation(
                  reduced,
                  original,
                  blame,
                  outside,
                  variants,
                  executor,
                  budget,
                  List.copyOf(results))));
    }
    List<String> skipped = budget.skipped();
    results.add(
        new Experiment.Result(
            skipped.isEmpty()
                ? List.of()
                : List.of(
                    "There was no time for " + Markdown.text(String.join(", ", skipped)) + "."),
            Map.of(SKIPPED, skipped)));

    List<String> keywords = Headline.keywords(reduced, blame);
    Optional<String> tracker =
        variants.compiler(test.command().get(), test).family().upstream().trackerSearch();
    return new BugReport(
        reduced,
        results,
        tracker.map(url -> url + Headline.query(reduced, keywords)),
        keywords,
        outside);
  }

  /** The experiments' fields of {@code report.json}, which are there also if none has run. */
  public static Map<String, Object> jsonOf(Optional<BugReport> report) {
    Map<String, Object> fields = new LinkedHashMap<>();
    ExperimentTable.ALL.forEach(experiment -> fields.putAll(experiment.emptyJson()));
    fields.put(SKIPPED, List.of());
    report.ifPresent(made -> made.results.forEach(result -> fields.putAll(result.json())));
    return fields;
  }

  /**
   * Removes the files that describe an earlier result. A result that is IR has the name of one of
   * those.
   */
  public static void removeFrom(OutputFolder folder, String resultName) {
    Stream<String> ofExperiments =
        ExperimentTable.ALL.stream().flatMap(experiment -> experiment.fileNames().stream());
    for (String name :
        Stream.concat(ofExperiments, Stream.of(OutputFolder.REPORT, OutputFolder.ATTACHMENT))
            .filter(it -> !it.equals(resultName))
            .toList()) {
      try {
        Folders.delete(folder.file(name));
      } catch (IOException failure) {
        throw OffcutException.fault("Cannot remove " + folder.file(name), failure);
      }
    }
  }

  /** The attachment takes {@code report.json} as it is in the folder by now. */
  public void writeTo(OutputFolder folder) throws IOException {
    removeFrom(folder, reduced.name());
    AtomicFiles.write(
        folder.file(OutputFolder.REPORT), ReportPage.of(reduced, results, keywords, outside));
    if (!reduced.verdict().fault().mayBeCompilers()) {
      return;
    }
    List<String> attached = new ArrayList<>();
    for (Experiment.Result result : results) {
      Map<String, String> files = result.files();
      for (Map.Entry<String, String> file : files.entrySet()) {
        Path path = folder.file(file.getKey());
        MoreFiles.createParentDirectories(path);
        AtomicFiles.replace(path, Optional.of(file.getValue()));
        if (file.getKey().endsWith(".sh")) {
          path.toFile().setExecutable(true);
        }
      }
      attached.addAll(files.keySet());
    }
    Attachment.write(folder, reduced, attached);
  }
}
