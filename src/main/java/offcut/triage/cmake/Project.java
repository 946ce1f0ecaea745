package offcut.triage.cmake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import offcut.build.BuildCommand;
import offcut.build.BuildListing;
import offcut.build.Link;
import offcut.build.OpenLink;
import offcut.core.OffcutException;
import offcut.exec.Observation;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Step;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.CompilationDatabase;
import offcut.toolchain.command.Flag;
import offcut.triage.survey.SurveyRunner;
import org.jspecify.annotations.Nullable;

/** A build's compiles and links, made once each and outside the build's own folder. */
final class Project {
  final List<CompilationDatabase.Entry> entries;
  private final Path build;
  private final Path store;
  private final SurveyRunner runner;
  private final Map<Path, Command> compiles = new HashMap<>();
  private final Map<Path, Observation> made = new ConcurrentHashMap<>();
  private final Map<Path, Object> locks = new ConcurrentHashMap<>();
  private final Map<CTest, List<CTest>> discovered = new ConcurrentHashMap<>();
  private final Map<Path, Link> links = new HashMap<>();
  private @Nullable List<BuildCommand> commands;

  /** The role names the folder for what is built, which keeps two builds apart. */
  Project(Path build, String role, SurveyRunner runner) {
    this.build = build;
    this.store = runner.store().resolve(role);
    this.runner = runner;
    entries = CompilationDatabase.read(build).entries().stream().distinct().toList();
    for (CompilationDatabase.Entry entry : entries) {
      try {
        Command command = entry.command();
        compiles.put(command.origin().output(), command);
      } catch (OffcutException otherLanguage) {
        // A link takes the object that the build itself has made.
      }
    }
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

  /** The command for one of {@link #objectsOf}. */
  Command compileOf(Path object) {
    return requireNonNull(compiles.get(object));
  }

  synchronized List<BuildCommand> commands() throws IOException, InterruptedException {
    if (commands == null) {
      List<BuildCommand> all = new BuildListing(runner.runner()).ofGenerated(build);
      all.forEach(command -> Link.of(command).ifPresent(link -> links.put(link.output(), link)));
      commands = all;
    }
    return commands;
  }

  synchronized Optional<Link> linkOf(Path output) throws IOException, InterruptedException {
    commands();
    return Optional.ofNullable(links.get(output.normalize()));
  }

  /** The links of programs and shared libraries that nothing has tried yet. */
  synchronized List<Link> untriedLinks() throws IOException, InterruptedException {
    commands();
    return links.values().stream()
        .filter(
            link ->
                link.isProgram()
                    ? !made.containsKey(link.output())
                    : link.kind() == Link.Kind.SHARED_LIBRARY)
        .sorted(Comparator.comparing(Link::output))
        .toList();
  }

  /** A link with each object of the project's as a member of its own, in offcut's copy. */
  OpenLink open(Link link) throws IOException, InterruptedException {
    List<OpenLink.Member> members =
        objectsOf(link, true).stream()
            .map(object -> new OpenLink.Member(stored(object), Optional.of(compileOf(object))))
            .toList();
    List<Flag> flags =
        storedFlags(link).stream()
            .filter(flag -> !flag.isInput() || !Path.of(flag.name()).startsWith(store))
            .toList();
    return new OpenLink(link.program(), build, flags, members);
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
    Command bare = command.without(Command.OUTPUT);
    return once(command.origin().output(), copy -> runner.compile(bare.plus(List.of("-o", copy))));
  }

  /** The objects that the project compiles for a link: its own, or also its libraries'. */
  List<Path> objectsOf(Link link, boolean withLibraries) throws IOException, InterruptedException {
    Set<Path> objects = new LinkedHashSet<>();
    for (Path input : link.inputs()) {
      Optional<Link> library = linkOf(input).filter(Link::isLibrary);
      if (compiles.containsKey(input)) {
        objects.add(input);
      } else if (withLibraries && library.isPresent()) {
        objects.addAll(objectsOf(library.get(), true));
      }
    }
    return List.copyOf(objects);
  }

  /** Why a link cannot be tried: a source does not compile, or only the build can make an input. */
  Optional<String> obstacleTo(Link link) throws IOException, InterruptedException {
    for (Path input : link.inputs()) {
      Optional<Link> inner = linkOf(input);
      Optional<String> obstacle = Optional.empty();
      if (compiles.containsKey(input)) {
        Command command = compileOf(input);
        String reason = command.source().getFileName() + " does not compile";
        obstacle = compile(command).succeeded() ? obstacle : Optional.of(reason);
      } else if (inner.isPresent() && !inner.get().isProgram()) {
        obstacle = obstacleTo(inner.get());
      } else if (input.startsWith(build) && !Files.exists(input)) {
        obstacle = Optional.of("it needs " + input.getFileName() + ", which is not built yet");
      }
      if (obstacle.isPresent()) {
        return obstacle;
      }
    }
    return Optional.empty();
  }

  /** Runs a link that has no obstacle. The host's linker names each object that it takes. */
  Observation link(Link link) throws IOException, InterruptedException {
    Optional<Observation> failed = failedDeviceLinkOf(link);
    if (failed.isPresent()) {
      return once(link.output(), copy -> failed.get());
    }
    List<String> arguments = new ArrayList<>(List.of(link.program()));
    storedFlags(link).forEach(flag -> arguments.addAll(flag.words()));
    arguments.addAll(link.isForDevice() ? List.of() : List.of("-Xlinker", "-t", "-Xlinker", "-t"));
    Path output = link.output();
    arguments.addAll(List.of("-o", stored(output).toString()));
    return once(output, copy -> runner.run(Map.of(), Map.of(), List.of(Compiler.step(arguments))));
  }

  /** Runs the device links that a link and its libraries need, up to the first that fails. */
  Optional<Observation> failedDeviceLinkOf(Link link) throws IOException, InterruptedException {
    for (Path input : link.inputs()) {
      Optional<Link> inner = linkOf(input).filter(other -> !other.isProgram());
      if (inner.isPresent()) {
        Optional<Observation> failed =
            inner.get().isForDevice()
                ? Optional.of(link(inner.get())).filter(run -> !run.succeeded())
                : failedDeviceLinkOf(inner.get());
        if (failed.isPresent()) {
          return failed;
        }
      }
    }
    return Optional.empty();
  }

  /** A link's flags on offcut's own copies. A shared library becomes an archive and -l flags. */
  List<Flag> storedFlags(Link link) throws IOException, InterruptedException {
    List<Flag> flags = new ArrayList<>();
    for (Flag flag : link.flags()) {
      Path input = Path.of(flag.isInput() ? flag.name() : "");
      Optional<Link> inner = linkOf(input);
      if (inner.filter(Link::isLibrary).isEmpty()) {
        boolean isStored =
            compiles.containsKey(input) || inner.filter(Link::isForDevice).isPresent();
        flags.add(isStored ? Flag.of(stored(input).toString()) : flag);
      } else if (!link.isForDevice() || inner.orElseThrow().kind() == Link.Kind.ARCHIVE) {
        // A shared library has had a device link of its own.
        flags.addAll(archive(inner.orElseThrow()));
      }
    }
    return flags;
  }

  private List<Flag> archive(Link library) throws IOException, InterruptedException {
    Path archive = stored(library.output());
    List<String> arguments = new ArrayList<>(List.of("ar", "rcs", archive.toString()));
    List<Flag> flags = new ArrayList<>(List.of(Flag.of(archive.toString())));
    for (Flag flag : storedFlags(library)) {
      if (flag.isInput() && flag.name().matches(".*\\.(o|obj)")) {
        arguments.add(flag.name());
      } else if (flag.isInput() || flag.name().matches("-[lL].*")) {
        flags.add(flag);
      }
    }
    once(library.output(), copy -> runner.run(Map.of(), Map.of(), List.of(Step.of(arguments))));
    return flags;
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
