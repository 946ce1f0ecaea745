package offcut.triage.cmake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import offcut.build.Build;
import offcut.build.BuildCommand;
import offcut.build.BuildGraph;
import offcut.build.BuildListing;
import offcut.build.BuildStep;
import offcut.build.BuildStep.Link;
import offcut.exec.Observation;
import offcut.exec.ParallelExecutor.Task;
import offcut.toolchain.CompilationDatabase;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Linker;
import offcut.toolchain.command.Role;
import offcut.triage.survey.SurveyRunner;
import org.jspecify.annotations.Nullable;

/** A build's compiles and links, made once each and outside the build's own folder. */
final class Project implements Build {
  final List<CompilationDatabase.Entry> entries;
  private final Path build;
  private final Path store;
  private final SurveyRunner runner;

  private final Map<Path, Observation> made = new ConcurrentHashMap<>();
  private final Map<Path, Object> locks = new ConcurrentHashMap<>();
  private final Map<CTest, List<CTest>> discovered = new ConcurrentHashMap<>();

  private final BuildGraph graph = new BuildGraph(UnaryOperator.identity());
  private @Nullable List<BuildCommand> commands;

  synchronized List<BuildCommand> commands() throws IOException, InterruptedException {
    if (commands == null) {
      commands = new BuildListing(runner.runner()).ofGenerated(build);
      graph.add(commands);
    }
    return commands;
  }

  @Override
  public Optional<BuildStep> stepFor(Path output) throws IOException, InterruptedException {
    commands();
    return graph.stepFor(output);
  }

  @Override
  public Path fileOf(Path output) throws IOException, InterruptedException {
    return stepFor(output).isPresent() ? stored(output) : output;
  }

  /** Only an archive that the project makes is opened. */
  @Override
  public List<Archived> membersOf(Path archive) throws IOException, InterruptedException {
    List<Archived> members = new ArrayList<>();
    for (Path object :
        stepFor(archive).orElse(null) instanceof BuildStep.Archive made
            ? made.members()
            : List.<Path>of()) {
      members.add(
          new Archived(String.valueOf(fileOf(object).getFileName()), object, fileOf(object)));
    }
    return members;
  }

  /** The role names the folder for what is built, which keeps two builds apart. */
  Project(Path build, String role, SurveyRunner runner) {
    this.build = build;
    this.store = runner.store().resolve(role);
    this.runner = runner;
    CompilationDatabase database = CompilationDatabase.read(build);
    entries = database.entries().stream().distinct().toList();
    // For an object of another language, a link takes what the build itself has made.
    graph.add(BuildListing.of(database));
  }

  /** A file's path below the sources' common folder, with a number if it has several entries. */
  String nameOf(CompilationDatabase.Entry entry) {
    Path top = requireNonNull(entry.file().getParent());
    for (CompilationDatabase.Entry other : entries) {
      while (!other.file().startsWith(top)) {
        top = requireNonNull(top.getParent());
      }
    }
    var alike = entries.stream().filter(other -> other.file().equals(entry.file())).toList();
    String number = alike.size() > 1 ? " (entry " + (alike.indexOf(entry) + 1) + ")" : "";
    return top.relativize(entry.file()) + number;
  }

  Optional<Link> linkOf(Path output) throws IOException, InterruptedException {
    return stepFor(output).filter(Link.class::isInstance).map(Link.class::cast);
  }

  /** The links of programs and shared libraries that nothing has tried yet. */
  synchronized List<Link> untriedLinks() throws IOException, InterruptedException {
    commands();
    return graph.all(Link.class).stream()
        .filter(
            link -> link.isProgram() ? !made.containsKey(link.output()) : link.isSharedLibrary())
        .sorted(Comparator.comparing(Link::output))
        .toList();
  }

  /** The tests that one of CTest's list stands for. */
  List<CTest> testsFor(CTest listed) throws IOException, InterruptedException {
    List<CTest> tests = discovered.get(listed);
    if (tests == null) {
      tests = TestDiscovery.expand(listed, this, runner);
      discovered.put(listed, tests);
    }
    return tests;
  }

  /** The path of offcut's own copy of one of the build's outputs. Its file name is unique. */
  Path stored(Path output) {
    String hash = Hashing.sha256().hashString(output.toString(), UTF_8).toString().substring(0, 10);
    String name = String.valueOf(output.getFileName()).replaceAll("[^\\w.-]", "_");
    return store.resolve(hash + "-" + name.replaceFirst("\\.so[.\\d]*$", ".a"));
  }

  Observation compile(Command command) throws IOException, InterruptedException {
    Command bare = command.without(Role.OUTPUT);
    return once(
        BuildStep.Compile.of(command).output(),
        copy -> runner.compile(bare.plus(Role.OUTPUT, copy)));
  }

  private static List<Path> inputsOf(BuildStep step) {
    return step instanceof Link link
        ? link.inputs()
        : step instanceof BuildStep.Archive archive ? archive.members() : List.of();
  }

  /** Why a step cannot be tried: a source does not compile, or only the build can make an input. */
  Optional<String> obstacleTo(BuildStep step) throws IOException, InterruptedException {
    if (step instanceof BuildStep.Compile own && !compile(own.command()).succeeded()) {
      return Optional.of(own.command().source().getFileName() + " does not compile");
    }
    for (Path input : inputsOf(step)) {
      Optional<BuildStep> inner = stepFor(input);
      Optional<String> obstacle =
          inner.isPresent()
              ? obstacleTo(inner.get())
              : Optional.of("it needs " + input.getFileName() + ", which is not built yet")
                  .filter(any -> input.startsWith(build) && !Files.exists(input));
      if (obstacle.isPresent()) {
        return obstacle;
      }
    }
    return Optional.empty();
  }

  /** Runs a link that has no obstacle. The host's linker names each object that it takes. */
  Observation link(Link link) throws IOException, InterruptedException {
    // Programs get an archive in the place of a shared library, under its name.
    Path output = link.isSharedLibrary() ? Path.of(link.output() + ".linked") : link.output();
    Optional<Observation> failed = failedDeviceLinkOf(link);
    if (failed.isPresent()) {
      return once(output, copy -> failed.get());
    }
    Invocation onCopies = link.run().withFlags(storedFlags(link));
    Invocation run = link.isForDevice() ? onCopies : Linker.traced(onCopies);
    return once(
        output,
        copy -> runner.run(Map.of(), Map.of(), List.of(Compiler.step(run.writing(copy).words()))));
  }

  /** Runs the device links that a step and its libraries need, up to the first that fails. */
  private Optional<Observation> failedDeviceLinkOf(BuildStep step)
      throws IOException, InterruptedException {
    for (Path input : inputsOf(step)) {
      BuildStep inner = stepFor(input).orElse(null);
      Optional<Observation> failed =
          inner instanceof Link link && link.isForDevice()
              ? Optional.of(link(link)).filter(run -> !run.succeeded())
              : inner == null ? Optional.empty() : failedDeviceLinkOf(inner);
      if (failed.isPresent()) {
        return failed;
      }
    }
    return Optional.empty();
  }

  /**
   * A link's flags on offcut's own copies. A shared library becomes an archive, and its own
   * libraries.
   */
  private List<Flag> storedFlags(Link link) throws IOException, InterruptedException {
    List<Flag> flags = new ArrayList<>();
    for (Flag flag : link.run().flags()) {
      BuildStep inner = flag.isInput() ? stepFor(Path.of(flag.name())).orElse(null) : null;
      if (inner instanceof BuildStep.Archive archive) {
        flags.add(
            archive(
                archive.output(),
                membersOf(archive.output()).stream()
                    .map(member -> member.file().toString())
                    .toList()));
      } else if (inner instanceof Link shared && shared.isSharedLibrary()) {
        // A shared library has had a device link of its own.
        flags.addAll(link.isForDevice() ? List.of() : asArchive(shared));
      } else {
        flags.add(inner == null ? flag : Flag.input(stored(inner.output()).toString()));
      }
    }
    return flags;
  }

  private List<Flag> asArchive(Link shared) throws IOException, InterruptedException {
    Predicate<Flag> isObject = flag -> flag.isInput() && flag.name().matches(".*\\.(o|obj)");
    List<Flag> own = storedFlags(shared);
    Flag archive = archive(shared.output(), own.stream().filter(isObject).map(Flag::name).toList());
    Stream<Flag> libraries =
        own.stream()
            .filter(isObject.negate())
            .filter(flag -> flag.isInput() || flag.is(Role.LIBRARY, Role.LIBRARY_FOLDER));
    return Stream.concat(Stream.of(archive), libraries).toList();
  }

  private Flag archive(Path library, List<String> objects)
      throws IOException, InterruptedException {
    once(
        library,
        copy ->
            runner.run(
                Map.of(),
                Map.of(),
                List.of(Compiler.step(objects).behind(List.of("ar", "rcs", copy)))));
    return Flag.input(stored(library).toString());
  }

  /** Makes an output unless that was done before. The rule is given the path of the copy. */
  private Observation once(Path output, Task<String, Observation> rule)
      throws IOException, InterruptedException {
    synchronized (locks.computeIfAbsent(output, path -> new Object())) {
      if (!made.containsKey(output)) {
        Files.createDirectories(store);
        Files.deleteIfExists(stored(output));
        made.put(output, rule.on(stored(output).toString()));
      }
      return requireNonNull(made.get(output));
    }
  }
}
