package offcut.build;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.exec.Observation;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.search.SubsetSearch;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;

/**
 * A link with the project's libraries opened, so that each object can be left out or compiled anew.
 *
 * @param flags all but the members and the output
 */
public record OpenLink(String program, Path folder, List<Flag> flags, List<Member> members) {
  /** Lets a link of some of the members get as far as that of all. */
  private static final List<Flag> NO_MAIN = List.of(Flag.of("-Xlinker", "--defsym=main=0"));

  private static final Duration LONGEST_LINK = Duration.ofHours(1);

  /** An input of the link, and how it is compiled if that is known. */
  public record Member(Path file, Optional<Command> compile) {}

  /** The fewest members on which the link fails as it did, found by delta debugging. */
  public OpenLink failingPart(Diagnosis failure, Runner runner, int jobs)
      throws InterruptedException {
    Task<OpenLink, Boolean> fails =
        link -> {
          Observation observed = link.run(List.of(), runner);
          return !observed.succeeded() && Diagnosis.of(observed).isSameAs(failure);
        };
    OpenLink mainless =
        new OpenLink(
            program, folder, Stream.concat(flags.stream(), NO_MAIN.stream()).toList(), members);
    List<Member> needed = SubsetSearch.minimal(members, jobs, some -> fails.on(mainless.of(some)));
    boolean needsFlag =
        needed.size() < members.size()
            && SubsetSearch.firstThatHolds(List.of(of(needed)), 1, fails).isEmpty();
    return (needsFlag ? mainless : this).of(needed);
  }

  OpenLink of(List<Member> some) {
    return new OpenLink(program, folder, flags, some);
  }

  /** Links in a scratch folder. */
  Observation run(List<String> more, Runner runner) throws InterruptedException {
    List<String> words = new ArrayList<>(List.of(program));
    members.forEach(member -> words.add(member.file.toString()));
    flags.forEach(flag -> words.addAll(flag.words()));
    words.addAll(more);
    return runner.run(
        new Request(
            Map.of(), Map.of(), List.of(Compiler.step(words)), LONGEST_LINK, Optional.empty()));
  }

  /** The compiles of the members that one command can take. */
  List<Command> compiles() {
    return SourceLink.ofOneCompiler(
        members.stream().flatMap(member -> member.compile.stream()).toList());
  }

  /** The members that stay binaries in {@link #command}. */
  List<Member> binaries() {
    List<Command> compiles = compiles();
    return members.stream()
        .filter(member -> member.compile.filter(compiles::contains).isEmpty())
        .toList();
  }

  /**
   * One command that compiles the members' sources and links them. Nothing if none has a source.
   */
  public Optional<Command> command() {
    List<Flag> linking =
        Stream.concat(
                binaries().stream().map(member -> Flag.of(member.file.toString())), flags.stream())
            .toList();
    return compiles().isEmpty()
        ? Optional.empty()
        : Optional.of(SourceLink.of(compiles(), program, linking, folder));
  }
}
