package offcut.build;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toCollection;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.search.SubsetSearch;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Linker;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Steps;
import offcut.toolchain.command.Targets;
import offcut.toolchain.message.Diagnostics;

/**
 * A link in which each object of the user's is an input of its own, and so can be left out or be
 * compiled anew.
 *
 * @param link names each member by its file
 * @param deviceLinks those that make other inputs of the link, by the paths of these
 */
public record OpenLink(Invocation link, Map<String, Invocation> deviceLinks, List<Member> members) {
  private static final Duration LONGEST_LINK = Duration.ofHours(1);

  /** An input of the link, and how it is compiled if that is known. */
  public record Member(Path file, Optional<Command> compile, Optional<InLibrary> library) {
    /** Only for a member whose compile is known. */
    public Path source() {
      return compile.orElseThrow().source();
    }
  }

  /** The library that a member came out of, and its name in there. */
  public record InLibrary(Path file, String name) {}

  /** The same link of some of its members. */
  OpenLink of(List<Member> some) {
    Set<String> others =
        members.stream()
            .filter(member -> !some.contains(member))
            .map(member -> member.file.toString())
            .collect(toCollection(HashSet::new));
    Map<String, Invocation> devices = new LinkedHashMap<>();
    deviceLinks.forEach(
        (object, step) -> {
          Invocation fewer = step.dropping(flag -> others.contains(flag.name()));
          if (fewer.inputs().isEmpty()) {
            others.add(object);
          } else {
            devices.put(object, fewer);
          }
        });
    return new OpenLink(link.dropping(flag -> others.contains(flag.name())), devices, some);
  }

  /** Without the members of static libraries that the linker, by its trace, has not taken. */
  public OpenLink takenIn(String trace) {
    Predicate<InLibrary> isLeft =
        place ->
            place.file.toString().endsWith(".a")
                && !Linker.hasTaken(trace, String.valueOf(place.file.getFileName()), place.name);
    return Linker.hasTrace(trace)
        ? of(members.stream().filter(member -> member.library.filter(isLeft).isEmpty()).toList())
        : this;
  }

  /** The command lines that link the members as they are, in any folder. */
  List<List<String>> lines() {
    List<List<String>> lines = new ArrayList<>();
    Map<String, String> made = new HashMap<>();
    deviceLinks.forEach(
        (object, step) -> {
          String name = lines.size() + "-" + SourceNames.withoutFolder(object);
          made.put(object, name);
          lines.add(step.writing(name).words());
        });
    lines.add(link.renaming(made).writing(outputName()).words());
    return lines;
  }

  private String outputName() {
    return SourceNames.withoutFolder(link.output());
  }

  Observation run(Runner runner) throws InterruptedException {
    Step step = Compiler.step(List.of()).runningAll(lines());
    return runner.run(
        new Request(Map.of(), Map.of(), List.of(step), LONGEST_LINK, Optional.empty()));
  }

  OpenLink changing(UnaryOperator<Invocation> change) {
    return new OpenLink(change.apply(link), deviceLinks, members);
  }

  /**
   * The fewest members on which the link fails like this, by delta debugging. Nothing if all of
   * them do not.
   */
  public Optional<OpenLink> failingPart(Diagnosis failure, Runner runner, int jobs)
      throws InterruptedException {
    OpenLink mainless = mainless();
    List<Member> needed =
        SubsetSearch.minimal(members, jobs, some -> mainless.of(some).failsAs(failure, runner));
    if (of(needed).failsAs(failure, runner)) {
      return Optional.of(of(needed));
    }
    return Optional.of(mainless.of(needed)).filter(any -> needed.size() < members.size());
  }

  private OpenLink mainless() {
    return link.has(Role.SHARED, Role.DEVICE_LINK) ? this : changing(Linker::withoutMain);
  }

  /**
   * A failing part, with the members that define its missing symbol for the host. The device's link
   * fails first, and would hide that the part defines it nowhere, which is another failure.
   *
   * @param forHost turns a link's offload off
   */
  OpenLink withHostsDefinition(
      OpenLink part, Diagnosis failure, UnaryOperator<Invocation> forHost, Runner runner, int jobs)
      throws InterruptedException {
    OpenLink host = mainless().changing(forHost);
    if (host.equals(mainless())
        || Diagnostics.sameErrorIn(
                host.of(part.members).run(runner).output(), failure.signature().text())
            .isEmpty()
        || !host.run(runner).succeeded()) {
      return part;
    }
    Function<List<Member>, List<Member>> withPart =
        some ->
            members.stream().filter(it -> some.contains(it) || part.members.contains(it)).toList();
    List<Member> more =
        SubsetSearch.minimal(
            members.stream().filter(it -> !part.members.contains(it)).toList(),
            jobs,
            some -> host.of(withPart.apply(some)).run(runner).succeeded());
    OpenLink larger = mainless().of(withPart.apply(more));
    return larger.failsAs(failure, runner) ? larger : part;
  }

  private boolean failsAs(Diagnosis failure, Runner runner) throws InterruptedException {
    Observation observed = run(runner);
    return !observed.succeeded() && Diagnosis.of(observed).isSameAs(failure);
  }

  /**
   * The members whose compiles are known, those with offload code first, and modules before their
   * users.
   */
  public List<Member> withSources() {
    List<Member> known =
        members.stream()
            .filter(member -> member.compile.isPresent())
            .sorted(comparing(member -> rankOf(member.compile.orElseThrow())))
            .toList();
    return FortranOrder.of(known, Member::source);
  }

  private static int rankOf(Command compile) {
    return Targets.hasKernels(compile) ? 0 : Targets.model(compile).isPresent() ? 1 : 2;
  }

  /**
   * The command that compiles these members' sources, each as the build does, and links them with
   * the other members.
   *
   * @param folder where the user is, whose files {@code --run} may name
   */
  public Command command(List<Member> compiled, Path folder) {
    Map<String, Command> compiles = new LinkedHashMap<>();
    compiled.forEach(member -> compiles.put(member.file.toString(), lenient(member)));
    return Steps.linking(compiles, deviceLinks, link.without(Role.LANGUAGE, Role.OUTPUT), folder);
  }

  /**
   * A compile that has made its object is not the failure, so fatal warnings there would only
   * reject harmless cuts.
   */
  private static Command lenient(Member member) {
    Command compile = member.compile.orElseThrow();
    return SourceNames.isSource(member.file.toString())
        ? compile
        : compile.without(Role.WARNINGS_AS_ERRORS, Role.PEDANTIC);
  }
}
