package offcut.toolchain.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.exec.Step;
import offcut.toolchain.message.Diagnostics;

/** The commands that a compiler driver would run, as it lists them under {@code -###}. */
public record DriverJobs(List<List<String>> jobs) {
  /** Makes a driver list its jobs, and run none. */
  public static final String FLAG = "-###";

  private static final Pattern WORD = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|(\\S+)");

  public static DriverJobs parse(String output) {
    Stream<String> lines = Diagnostics.lines(output).stream();
    Stream<String> jobs = lines.filter(line -> line.startsWith(" \"") || line.startsWith(" /"));
    return new DriverJobs(jobs.map(DriverJobs::words).toList());
  }

  public Stream<List<String>> deviceJobs() {
    Predicate<String> isGpu = triple -> triple.matches("(nvptx|amdgcn).*");
    return jobs.stream().filter(job -> valuesOf(job, "-triple").anyMatch(isGpu));
  }

  public Optional<String> majorVersion() {
    return jobs.stream()
        .flatMap(job -> valuesOf(job, "-resource-dir"))
        .map(folder -> folder.replaceFirst(".*/(\\d+)[\\d.]*$", "$1"))
        .filter(version -> version.matches("\\d+"))
        .findFirst();
  }

  public boolean compilesForGpu() {
    return deviceJobs().findAny().isPresent();
  }

  /** The values that a flag has in the jobs for a GPU. */
  public Stream<String> deviceValues(String flag) {
    return deviceJobs().flatMap(job -> valuesOf(job, flag));
  }

  private static Stream<String> valuesOf(List<String> job, String flag) {
    return IntStream.range(1, job.size())
        .filter(i -> job.get(i - 1).equals(flag))
        .mapToObj(job::get);
  }

  /** Splits a line as drivers quote it. */
  public static List<String> words(String line) {
    List<String> words = new ArrayList<>();
    for (Matcher word = WORD.matcher(line); word.find(); ) {
      words.add(word.group(1) == null ? word.group(2) : word.group(1).replaceAll("\\\\(.)", "$1"));
    }
    return words;
  }

  /**
   * A job as a step like this one, which may run in a fork of a loaded copy if it is a front end.
   */
  public static Step forkable(Step like, List<String> job) {
    return job.indexOf("-cc1") == 1 || job.indexOf("-fc1") == 1
        ? like.running(job).forked()
        : like.running(job);
  }

  /** The only job with another output file, if it writes assembly. */
  public static Optional<List<String>> writingAssemblyTo(String file, List<List<String>> jobs) {
    if (jobs.size() != 1 || !jobs.get(0).containsAll(List.of("-S", "-o"))) {
      return Optional.empty();
    }
    List<String> job = new ArrayList<>(jobs.get(0));
    job.set(job.indexOf("-o") + 1, file);
    return Optional.of(job);
  }
}
