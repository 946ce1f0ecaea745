package offcut.store.format;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Invocation;

/**
 * A compiler command in a manifest. Each flag is a list of its words.
 *
 * @param earlier the steps before the one that has this program and these flags
 */
public record CommandJson(
    Optional<List<StepJson>> earlier,
    String program,
    List<List<String>> flags,
    List<String> sources,
    Origin origin) {
  /** Where the user's files are. */
  public record Origin(Path folder, List<Path> sources, Path output) {}

  /** One run of a compiler. */
  public record StepJson(String program, List<List<String>> flags) {
    static StepJson of(Invocation step) {
      return new StepJson(step.program(), Lists.transform(step.flags(), Flag::words));
    }

    Invocation toInvocation() {
      Dialect dialect = FamilyTable.dialectOf(program);
      return new Invocation(dialect, program, Lists.transform(flags, dialect.options()::flag));
    }
  }

  public static CommandJson of(Command command) {
    Command.Origin from = command.origin();
    List<StepJson> steps = Lists.transform(command.steps(), StepJson::of);
    StepJson last = steps.get(steps.size() - 1);
    return new CommandJson(
        Optional.of(steps.subList(0, steps.size() - 1)),
        last.program,
        last.flags,
        command.sources(),
        new Origin(from.folder(), from.sources(), from.output()));
  }

  public Command toCommand() {
    Stream<StepJson> steps =
        Stream.concat(earlier.orElse(List.of()).stream(), Stream.of(new StepJson(program, flags)));
    return new Command(
        steps.map(StepJson::toInvocation).toList(),
        sources,
        new Command.Origin(origin.folder, origin.sources, origin.output));
  }
}
