package offcut.build;

import static offcut.core.OffcutException.nothingToReduce;

import com.google.common.base.Ascii;
import com.google.common.collect.FluentIterable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import offcut.build.watch.BuildProcess;
import offcut.build.watch.WatchedBuild;
import offcut.core.OffcutException;
import offcut.core.ShellWords;
import offcut.detect.AsRun;
import offcut.detect.TestOptions;
import offcut.exec.IoSupplier;
import offcut.exec.Observation;
import offcut.exec.local.LocalSite;
import offcut.search.SubsetSearch;
import offcut.store.SourceFiles;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.CommandParser;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;

/**
 * Runs a build once, and finds the step of it that is to be reduced: the one that has failed, or
 * the link of the program that {@code --run} names.
 */
public final class BuildTracer {
  /** So many failed steps are run again, to see whether one of them is a crash. */
  private static final int MOST_REPLAYED = 8;

  private final LocalSite site;
  private final int jobs;
  private final Supplier<Path> store;
  private final TestOptions options;
  private final Consumer<String> notes;

  /** Finds the step that {@link #trace} is at. It runs no process, so that it fits in a stop. */
  private IoSupplier<Optional<Command>> stepSoFar = Optional::empty;

  /** The store gives the folder for copies of what the build deletes. */
  public BuildTracer(
      LocalSite site, int jobs, Supplier<Path> store, TestOptions options, Consumer<String> notes) {
    this.site = site;
    this.jobs = jobs;
    this.store = store;
    this.options = options;
    this.notes = notes;
  }

  /**
   * For a trace that was interrupted: the step to reduce, as the build has it, if that is known by
   * then.
   */
  public Optional<Command> stepSoFar(BuildCommand typed) throws IOException, InterruptedException {
    return TypedCommand.of(typed) == TypedCommand.LINK
        ? firstOf(List.of(typed), new KeptFiles(site.newFolder(), store))
        : stepSoFar.get();
  }

  /** Takes a command that is no {@link TypedCommand#COMPILE}. */
  public Traced trace(BuildCommand typed) throws IOException, InterruptedException {
    if (TypedCommand.of(typed) == TypedCommand.LINK) {
      KeptFiles kept = new KeptFiles(site.newFolder(), store);
      BuildStep.Link link = (BuildStep.Link) BuildStep.in(typed, kept::locate).get(0);

      return links(typed, new UsersBuild(site, kept, List.of(), List.of()))
          .ofTyped(typed, link, options.running().run().isPresent());
    }

    String tools =
        String.join("|", FamilyTable.compilerNames(), CommandParser.CACHES, BuildStep.ARCHIVERS);
    WatchedBuild build = WatchedBuild.run(typed.words(), tools, limitForStep(), site);
    KeptFiles kept = new KeptFiles(build.saved(), store);
    stepSoFar = () -> firstOf(failedIn(build, kept), kept);
    if (build.wasStopped()) {
      throw new InterruptedException();
    }
    Function<BuildProcess, BuildCommand> commandOf = process -> commandOf(process, build, kept);
    List<BuildCommand> seen =
        build.log().tools().stream().filter(BuildProcess::succeeded).map(commandOf).toList();
    UsersBuild made =
        new UsersBuild(
            site, kept, seen, build.log().outermostMakes().stream().map(commandOf).toList());
    if (build.status().isEmpty()) {
      BuildCommand slow =
          commandOf.apply(hanging(build, limitForStep().orElseThrow(), hang().isPresent()));
      notes.accept("The step that hangs: " + shown(slow));
      return new Traced(
          compileOf(slow, kept)
              .orElseThrow(
                  () ->
                      nothingToReduce(
                          "That step names no source, and offcut reduces only a compile that hangs.")),
          Optional.empty(),
          AsRun.UNKNOWN);
    }
    if (build.log().tools().isEmpty()
        && compileOf(typed, kept).isPresent()
        && !typed.words().contains("-")) {
      // It was a compiler itself.
      return new Traced(compileOf(typed, kept).orElseThrow(), Optional.empty(), AsRun.UNKNOWN);
    }
    int status = build.status().getAsInt();
    if (options.running().run().isPresent()) {
      if (status != 0) {
        throw nothingToReduce(
            "The build fails, so --run never starts; leave out --run to reduce that failure.");
      }
      BuildStep.Link program = programIn(options.running().run().get(), typed.folder(), made);
      stepSoFar = () -> program.onBinaries(typed.folder());
      return links(typed, made).ofProgram(program);
    }
    BuildCommand step = choose(failedIn(build, kept), kept, status);
    stepSoFar = () -> firstOf(List.of(step), kept);
    notes.accept("The step that fails: " + shown(step));
    AsRun printed = AsRun.printing(build.printed(), step.words());
    Optional<BuildStep.Link> link = linkOfBinaries(step, kept);
    return link.isPresent()
        ? links(typed, made).ofFailure(link.get(), printed)
        : new Traced(compileOf(step, kept).orElseThrow(), Optional.empty(), printed);
  }

  /** How long a compile that hangs runs. With --run it is the program that may hang. */
  private Optional<Duration> hang() {
    return options.running().hang().filter(any -> options.running().run().isEmpty());
  }

  private Optional<Duration> limitForStep() {
    return hang().or(options::timeout);
  }

  /** The steps whose failure may be the build's, the likeliest first. */
  private static List<BuildCommand> failedIn(WatchedBuild build, KeptFiles kept) {
    if (build.status().isEmpty()) {
      // A probe that is meant to fail prints no error.
      return build.log().failedSoFar().stream()
          .map(tool -> commandOf(tool, build, kept))
          .filter(step -> !AsRun.printing(build.printed(), step.words()).equals(AsRun.UNKNOWN))
          .toList();
    }
    List<BuildProcess> failed =
        build.status().getAsInt() == 0 ? build.log().hiddenByPipes() : build.log().fatal();
    return failed.stream().map(tool -> commandOf(tool, build, kept)).toList();
  }

  /** The first of some steps that is a link or a compile. */
  private static Optional<Command> firstOf(List<BuildCommand> steps, KeptFiles kept)
      throws IOException {
    for (BuildCommand step : steps) {
      Optional<BuildStep.Link> link = linkOfBinaries(step, kept);
      Optional<Command> command =
          link.isPresent() ? link.get().onBinaries(step.folder()) : compileOf(step, kept);
      if (command.isPresent()) {
        return command;
      }
    }
    return Optional.empty();
  }

  private LinkTracer links(BuildCommand typed, Build build) {
    return new LinkTracer(build, site, jobs, typed.folder(), notes);
  }

  private static String shown(BuildCommand step) {
    return Ascii.truncate(ShellWords.join(step.words()), 300, "...");
  }

  /** A source that a compiler has read from standard input becomes a file. */
  private static BuildCommand commandOf(BuildProcess process, WatchedBuild build, KeptFiles kept) {
    List<String> words = process.words(System.getenv());
    Optional<Path> input = build.inputOf(process);
    if (input.isPresent()) {
      Invocation run = FamilyTable.parserIn(process.folder()).invocation(words);
      String extension =
          SourceNames.extensionFor(run.last(Role.LANGUAGE).map(Flag::value).orElse(""));
      Path file =
          kept.keep(
              Path.of("/", process.id(), "input." + extension), SourceFiles.read(input.get()));
      words.set(words.lastIndexOf("-"), file.toString());
    }
    return new BuildCommand(words, process.folder());
  }

  private static BuildProcess hanging(WatchedBuild build, Duration limit, boolean isTheFailure) {
    Optional<BuildProcess> tool = build.hanging(limit);
    if (tool.isEmpty()) {
      String option = isTheFailure ? "--hang" : "--timeout";
      throw nothingToReduce(
          "The build stood still for longer than "
              + option
              + ", in something that is no compile or link.");
    }
    if (!isTheFailure) {
      throw nothingToReduce(
          "A step of the build did not end within --timeout; if that is the failure, give --hang.");
    }
    return tool.get();
  }

  private static BuildStep.Link programIn(String run, Path folder, Build build)
      throws IOException, InterruptedException {
    for (String word : ShellWords.split(run)) {
      Path file = folder.resolve(word).normalize();
      if (Files.isRegularFile(file)
          && Files.isExecutable(file)
          && build.stepFor(file).orElse(null) instanceof BuildStep.Link link
          && link.isProgram()) {
        return link;
      }
    }
    throw OffcutException.badInput("--run names no program that this build links.");
  }

  /** Of the steps that may have ended the build, a crash comes before an ordinary error. */
  private BuildCommand choose(List<BuildCommand> failed, KeptFiles kept, int status)
      throws IOException, InterruptedException {
    List<BuildCommand> usable = new ArrayList<>();
    for (BuildCommand step : failed) {
      if (linkOfBinaries(step, kept).isPresent() || compileOf(step, kept).isPresent()) {
        usable.add(step);
      }
    }
    if (usable.isEmpty()) {
      throw nothingToReduce(
          status == 0
              ? "The build succeeds, so there is no failure to reduce."
              : "The build exits with "
                  + status
                  + ", but no compile or link of it was seen to fail. If one did, give offcut that command.");
    }
    if (usable.size() == 1) {
      return usable.get(0);
    }
    Optional<BuildCommand> crash =
        SubsetSearch.firstThatHolds(
            usable.stream().limit(MOST_REPLAYED).toList(), jobs, step -> crashes(step, kept));
    notes.accept(
        usable.size()
            + " steps fail, and offcut takes "
            + (crash.isPresent() ? "one that crashes" : "the one that has ended the build")
            + "; offcut triage sorts and reduces them all.");
    return crash.orElse(usable.get(0));
  }

  private boolean crashes(BuildCommand step, KeptFiles kept)
      throws IOException, InterruptedException {
    Optional<Command> compile = compileOf(step, kept);
    Optional<BuildStep.Link> link = linkOfBinaries(step, kept);
    Observation observed =
        link.isPresent()
            ? new OpenLink(link.get().run(), Map.of(), List.of()).run(site)
            : LinkTracer.run(compile.orElseThrow(), site);
    return !observed.succeeded() && FamilyTable.showsCrash(observed.output());
  }

  private static Optional<BuildStep.Link> linkOfBinaries(BuildCommand step, KeptFiles kept) {
    return FluentIterable.from(BuildStep.in(step, kept::locate))
        .filter(BuildStep.Link.class)
        .stream()
        .filter(TypedCommand::hasUsersBinary)
        .findFirst();
  }

  /** Nothing unless it names sources, and all of them are there. */
  private static Optional<Command> compileOf(BuildCommand step, KeptFiles kept) throws IOException {
    try {
      Command command =
          new CommandParser(step.folder(), FamilyTable::dialectOf, kept::locate)
              .parse(step.words());
      boolean isWhole = command.origin().sources().stream().allMatch(Files::isRegularFile);
      return isWhole ? Optional.of(kept.withHeaders(command)) : Optional.empty();
    } catch (OffcutException noSource) {
      noSource.messageOrRethrow();
      return Optional.empty();
    }
  }
}
