package offcut.build;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;
import static offcut.core.OffcutException.nothingToReduce;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.build.OpenLink.Member;
import offcut.core.OffcutException;
import offcut.core.ShellWords;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.SourceNames;

/**
 * Finds the compiler command, on sources, that fails as a whole build or a link of objects does.
 */
public record BuildTracer(Runner runner, int jobs, Path scratch, Consumer<String> notes) {
  private static final Pattern BUILD_TOOL =
      Pattern.compile("(.*/)?(g?make|ninja|cmake|meson|scons)");
  private static final String WHAT_HELPS =
      "A compile_commands.json in a folder above it would help, or offcut -- before the whole build, or -g.";

  /**
   * What to reduce.
   *
   * @param whole the same sources in the user's whole link, if that has more inputs
   */
  public record Traced(Command command, Optional<Command> whole) {}

  /** Whether a typed command is a build, or a link with objects or libraries of the user's. */
  public static boolean needsTracing(BuildCommand typed) {
    boolean hasOnlyBitcode =
        typed.asCompile().filter(command -> command.fileName().endsWith(".bc")).isPresent();
    return isBuild(typed)
        || (!hasOnlyBitcode
            && Link.of(typed)
                .filter(link -> link.flags().stream().anyMatch(BuildTracer::mayBeUsers))
                .isPresent());
  }

  private static boolean mayBeUsers(Flag flag) {
    String path =
        flag.name().startsWith("-L")
            ? flag.text().substring(2).strip()
            : flag.isObject() ? flag.name() : "/usr";
    return !SourceNames.isOfTheSystem(Path.of(path));
  }

  private static boolean isBuild(BuildCommand typed) {
    String program = typed.words().get(0);
    return BUILD_TOOL.matcher(program).matches()
        || (Executables.find(program).isPresent()
            && typed.words().stream()
                .noneMatch(
                    word ->
                        SourceNames.isSource(word)
                            || word.matches("@.*|-x.*|.*\\.(o|obj|a|bc)")
                            || new BuildCommand(List.of(word), typed.folder()).runsCompiler()));
  }

  /** With {@code run}, the build must succeed, and the program that this names is traced. */
  public Traced trace(BuildCommand typed, Optional<String> run)
      throws IOException, InterruptedException {
    BuildListing listing = new BuildListing(runner);
    if (!isBuild(typed)) {
      return ofLink(
          typed, Link.of(typed).orElseThrow(), new BuildIndex(listing, List.of()), run.isPresent());
    }
    ObservedBuild build = ObservedBuild.run(typed.words(), scratch);
    BuildIndex index = new BuildIndex(listing, build.commands());
    if (build.status() == 0) {
      for (String word :
          run.map(ShellWords::split)
              .orElseThrow(
                  () -> nothingToReduce("The build succeeds, so there is no failure to reduce."))) {
        Path file = typed.folder().resolve(word).normalize();
        Optional<Link> link =
            Files.isRegularFile(file)
                ? index.linkOf(file).filter(Link::isProgram)
                : Optional.empty();
        if (link.isPresent()) {
          return ofLink(typed, link.get(), index, true);
        }
      }
      throw OffcutException.badInput("--run names no program that this build links.");
    }
    if (run.isPresent()) {
      throw nothingToReduce(
          "The build fails, so --run never starts; leave out --run to reduce that failure.");
    }
    List<BuildCommand> failed = build.failed().stream().filter(BuildTracer::leftNoOutput).toList();
    if (failed.isEmpty()) {
      throw nothingToReduce(
          "The build exits with "
              + build.status()
              + ", but no compile or link of it was seen to fail. If one did, give offcut that command.");
    }
    BuildCommand first = failed.get(0);
    notes.accept(
        "The step that fails: " + Ascii.truncate(ShellWords.join(first.words()), 300, "..."));
    if (failed.size() > 1) {
      notes.accept(
          failed.size()
              + " steps fail. This is the first; offcut triage sorts and reduces them all.");
    }
    Optional<Link> link = Link.of(first);
    return link.isPresent()
        ? ofLink(first, link.get(), index, false)
        : new Traced(first.asCompile().orElseThrow(), Optional.empty());
  }

  /**
   * Leaves out the probes of a configure step, whose sources are gone, and what only logged no
   * exit.
   */
  private static boolean leftNoOutput(BuildCommand command) {
    try {
      Optional<Command> compile = command.asCompile();
      Optional<Link> link =
          Link.of(command).filter(it -> it.kind() != Link.Kind.ARCHIVE && !it.inputs().isEmpty());
      List<Path> inputs =
          link.map(Link::inputs)
              .or(() -> compile.map(it -> it.origin().sources()))
              .orElse(List.of());
      Collection<Path> outputs =
          link.<Collection<Path>>map(it -> List.of(it.output()))
              .orElseGet(() -> command.objects().keySet());
      long newest = inputs.stream().mapToLong(file -> file.toFile().lastModified()).max().orElse(0);
      boolean isCache = command.words().get(0).endsWith("ccache");
      return !inputs.isEmpty()
          && inputs.stream().allMatch(Files::exists)
          && !(isCache
              && outputs.stream().allMatch(file -> file.toFile().lastModified() >= newest));
    } catch (OffcutException responseFileIsGone) {
      return false;
    }
  }

  private Traced ofLink(BuildCommand typed, Link link, BuildIndex index, boolean runs)
      throws IOException, InterruptedException {
    Executables.requireCompiler(link.program());
    OpenLink open =
        new LinkOpener(index, new BuildListing(runner), scratch).open(link, typed.folder());
    Optional<Command> asTyped = isBuild(typed) ? Optional.empty() : typed.asCompile();
    if (asTyped.isPresent() && open.compiles().size() == asTyped.get().sources().size()) {
      return new Traced(asTyped.get(), Optional.empty());
    }

    OpenLink asItIs = new OpenLink(link.program(), typed.folder(), link.flags(), List.of());
    Observation linked =
        asItIs.run(runs ? List.of("-Xlinker", "-t", "-Xlinker", "-t") : List.of(), runner);
    if (linked.succeeded() != runs) {
      throw nothingToReduce(
          runs
              ? "The link fails, so --run never starts; leave out --run to reduce that failure."
              : "The link succeeds, so there is no failure to reduce.");
    }
    OpenLink needed =
        runs
            ? open.of(
                open.members().stream().filter(member -> isTaken(member, link, linked)).toList())
            : open.failingPart(Diagnosis.of(linked), runner, jobs);
    String unknown =
        namesOf(needed.binaries().stream().filter(member -> member.compile().isEmpty()));
    String foreign =
        namesOf(needed.binaries().stream().filter(member -> member.compile().isPresent()));
    Command command =
        needed
            .command()
            .orElseThrow(
                () ->
                    OffcutException.badInput(
                        "Cannot find the source of " + unknown + ". " + WHAT_HELPS));
    if (!unknown.isEmpty()) {
      notes.accept(
          "Cannot find the source of "
              + unknown
              + ", so the result needs that binary. "
              + WHAT_HELPS);
    }
    if (!foreign.isEmpty()) {
      notes.accept("The result needs " + foreign + " as it is, since another compiler made it.");
    }
    notes.accept(
        "Of the link's "
            + open.members().size()
            + " inputs, it needs "
            + Ascii.truncate(String.join(", ", command.sources()), 200, "...")
            + ".");

    // A source that comes before an archive takes the place of its member there.
    Set<String> replaced =
        needed.members().stream()
            .filter(member -> !needed.binaries().contains(member))
            .map(member -> member.file().toString())
            .collect(toImmutableSet());
    Command whole =
        SourceLink.of(
            needed.compiles(),
            link.program(),
            link.flags().stream().filter(flag -> !replaced.contains(flag.name())).toList(),
            typed.folder());
    return runs
        ? new Traced(command.writing(link.output()), Optional.empty())
        : new Traced(command, Optional.of(whole));
  }

  private static String namesOf(Stream<Member> members) {
    return members.map(member -> member.file().toString()).collect(joining(", "));
  }

  /**
   * The linker's trace names the members that it takes from archives. Those of a shared library all
   * count.
   */
  private static boolean isTaken(Member member, Link link, Observation linked) {
    boolean isOfSharedLibrary =
        member.compile().filter(compile -> compile.has(Pattern.compile("-f(pic|PIC)"))).isPresent();
    return member.compile().isEmpty()
        || isOfSharedLibrary
        || link.inputs().contains(member.file())
        || linked.output().contains(String.valueOf(member.file().getFileName()));
  }
}
