package offcut.build;

import static java.util.stream.Collectors.joining;
import static offcut.core.OffcutException.nothingToReduce;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.build.OpenLink.Member;
import offcut.core.OffcutException;
import offcut.detect.AsRun;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.search.SubsetSearch;
import offcut.store.SourceFiles;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Linker;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.Variants;
import offcut.toolchain.message.Diagnostics;

/**
 * Turns a link of objects into a command on their sources. Each stage is held to what the link does
 * as the user has it: with its libraries opened, with fewer members, and with those compiled anew.
 *
 * @param folder where the user is
 */
record LinkTracer(Build build, Runner runner, int jobs, Path folder, Consumer<String> notes) {
  private static final String WHAT_HELPS =
      "A compile_commands.json in a folder above it would help, or offcut -- before the whole build, or debug information.";

  /**
   * A link that the user has typed. It is reduced as it is if it names all the sources that are
   * known.
   */
  Traced ofTyped(BuildCommand typed, BuildStep.Link link, boolean runs)
      throws IOException, InterruptedException {
    Executables.requireCompiler(link.run().program());
    List<Member> known = LinkOpener.open(link, build).withSources();
    if (!known.isEmpty()
        && known.stream().allMatch(member -> SourceNames.isSource(member.file().toString()))) {
      return new Traced(
          FamilyTable.parse(typed.words(), typed.folder()), Optional.empty(), AsRun.UNKNOWN);
    }
    return runs
        ? ofProgram(link, AsRun.building(LinkOpener.asItIs(link, build).lines()))
        : ofFailure(link, AsRun.UNKNOWN);
  }

  /** The link of a program that the build has made, and that fails when it runs. */
  Traced ofProgram(BuildStep.Link link) throws IOException, InterruptedException {
    Path program = link.output();
    return ofProgram(
        link,
        AsRun.building(
            List.of(
                List.of(
                    "ln",
                    "--symbolic",
                    program.toString(),
                    String.valueOf(program.getFileName())))));
  }

  private Traced ofProgram(BuildStep.Link link, AsRun asRun)
      throws IOException, InterruptedException {
    OpenLink closed = LinkOpener.asItIs(link, build);
    OpenLink open = LinkOpener.open(link, build);
    Observation linked = runTraced(closed, open);
    if (!linked.succeeded()) {
      throw nothingToReduce(
          "The link fails, so --run never starts; leave out --run to reduce that failure"
              + Diagnostics.quoteCause(linked));
    }
    OpenLink taken = open.takenIn(linked.output());
    OpenLink needed =
        taken.members().equals(closed.members())
            ? closed
            : SubsetSearch.firstThatHolds(
                    readingsOf(taken), jobs, form -> form.run(runner).succeeded())
                .orElse(closed);
    List<Member> compiled = toCompile(needed, Observation::succeeded);
    say(open, needed, compiled);
    return new Traced(
        needed.command(compiled, folder).writing(link.output()), Optional.empty(), asRun);
  }

  /**
   * A trace cannot tell two members of one name apart, so either may be the one that is not taken.
   */
  private static List<OpenLink> readingsOf(OpenLink taken) {
    List<OpenLink> readings = Lists.newArrayList(taken);
    for (Member member : taken.members()) {
      List<Member> others =
          taken.members().stream().filter(other -> !other.equals(member)).toList();
      if (member.library().isPresent()
          && others.stream().anyMatch(other -> other.library().equals(member.library()))) {
        readings.add(taken.of(others));
      }
    }
    return readings;
  }

  /** A link that fails. */
  Traced ofFailure(BuildStep.Link link, AsRun asRun) throws IOException, InterruptedException {
    OpenLink closed = LinkOpener.asItIs(link, build);
    OpenLink open = LinkOpener.open(link, build);
    Observation linked = runTraced(closed, open);
    if (linked.succeeded()) {
      throw nothingToReduce(
          asRun.equals(AsRun.UNKNOWN)
              ? "The link succeeds, so there is no failure to reduce."
              : "That link succeeds when offcut runs it again.");
    }
    Optional<String> difference = asRun.differenceFromPrinted(linked);
    if (difference.isPresent()) {
      throw nothingToReduce(difference.get());
    }
    Diagnosis failure = Diagnosis.of(linked);
    OpenLink whole = open.takenIn(linked.output());
    Optional<OpenLink> part = whole.failingPart(failure, runner, jobs);
    if (part.isEmpty()) {
      whole = closed;
      part = closed.failingPart(failure, runner, jobs);
    }
    OpenLink needed =
        forBothSides(
            whole,
            part.orElseThrow(
                () -> nothingToReduce("The link does not fail in the same way twice.")),
            failure);
    List<Member> compiled =
        toCompile(needed, again -> !again.succeeded() && Diagnosis.of(again).isSameAs(failure));
    say(open, needed, compiled);
    return new Traced(
        needed.command(compiled, folder),
        Optional.of(whole.command(compiled, folder).writing(link.output())),
        AsRun.building(needed.lines()));
  }

  /** For a symbol that only the device lacks, the part of a link must have it for the host. */
  private OpenLink forBothSides(OpenLink whole, OpenLink part, Diagnosis failure)
      throws InterruptedException {
    if (failure.linker() != Diagnosis.Linker.DEVICE || part.withSources().isEmpty()) {
      return part;
    }
    Command compile = part.withSources().get(0).compile().orElseThrow();
    Variants variants = Compiler.ask(compile, runner, Duration.ofMinutes(1)).family().variants();
    return whole.withHostsDefinition(
        part,
        failure,
        step ->
            variants.withoutOffload(new Command(step, compile.sources(), compile.origin())).last(),
        runner,
        jobs);
  }

  /**
   * Runs the link as it is, with a trace if that has something to tell and the linker gives one.
   */
  private Observation runTraced(OpenLink closed, OpenLink open) throws InterruptedException {
    if (!closed.link().has(Role.DEVICE_LINK)
        && open.members().stream().anyMatch(member -> member.library().isPresent())) {
      Observation traced = closed.changing(Linker::traced).run(runner);
      if (Linker.hasTrace(traced.output())) {
        return traced;
      }
    }
    return closed.run(runner);
  }

  /**
   * The members that are compiled anew. One whose source has been edited is, only if that changes
   * nothing.
   */
  private List<Member> toCompile(OpenLink link, Predicate<Observation> isAsBefore)
      throws InterruptedException {
    List<Member> known = link.withSources();
    if (known.isEmpty()) {
      throw OffcutException.badInput(
          "Cannot find the source of " + namesOf(link.members().stream()) + ". " + WHAT_HELPS);
    }
    List<Member> edited =
        known.stream()
            .filter(
                member ->
                    member.source().toFile().lastModified() > member.file().toFile().lastModified())
            .toList();
    if (edited.isEmpty()) {
      return known;
    }
    Observation again = run(link.command(known, folder), runner);
    if (isAsBefore.test(again)) {
      return known;
    }
    String changed =
        edited.stream().map(member -> member.source().toString()).collect(joining(", "))
            + " has been changed since it was compiled, and the link no longer does the same with it"
            + (again.succeeded() ? "." : ": " + Diagnosis.describe(again) + ".");
    if (edited.size() == known.size()) {
      throw nothingToReduce(changed + " Build again, and give offcut what fails then.");
    }
    notes.accept(changed + " So the result needs " + namesOf(edited.stream()) + " as it is.");
    return known.stream().filter(member -> !edited.contains(member)).toList();
  }

  /** Runs a command on the user's sources as they are now. */
  static Observation run(Command command, Runner runner) throws InterruptedException {
    Map<String, String> files = new HashMap<>();
    Streams.forEachPair(
        command.sources().stream(),
        command.origin().sources().stream(),
        (name, file) -> files.put(name, SourceFiles.read(file)));
    List<Step> steps = List.of(Compiler.step(command.withSourceFolders()));
    return runner.run(new Request(files, Map.of(), steps, Duration.ofHours(1), Optional.empty()));
  }

  private void say(OpenLink open, OpenLink needed, List<Member> compiled) {
    String unknown =
        namesOf(needed.members().stream().filter(member -> member.compile().isEmpty()));
    if (!unknown.isEmpty()) {
      boolean isClosed =
          needed.members().stream().anyMatch(member -> !open.members().contains(member));
      notes.accept(
          isClosed
              ? "The link does not do the same with its libraries opened, so the result needs "
                  + unknown
                  + "."
              : "Cannot find the source of "
                  + unknown
                  + ", so the result needs that binary. "
                  + WHAT_HELPS);
    }
    String sources =
        compiled.stream()
            .map(member -> String.valueOf(member.source().getFileName()))
            .collect(joining(", "));
    notes.accept(
        (open.members().size() == 1
                ? "The link's one input is "
                : "Of the link's " + open.members().size() + " inputs, it needs ")
            + Ascii.truncate(sources, 200, "...")
            + ".");
  }

  private static String namesOf(Stream<Member> members) {
    return members.map(member -> member.file().toString()).collect(joining(", "));
  }
}
