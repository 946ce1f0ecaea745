package offcut.toolchain.command;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One run of a compiler or a linker.
 *
 * @param flags all arguments, the inputs among them, and the settings of an {@code env} in front
 */
public record Invocation(Dialect dialect, String program, List<Flag> flags) {
  public Invocation {
    flags = List.copyOf(flags);
  }

  /** The command line. */
  public List<String> words() {
    List<String> words = Lists.newArrayList(program);
    flags.stream().filter(flag -> !flag.isSetting()).forEach(flag -> words.addAll(flag.words()));
    return inEnvironment(words);
  }

  /** Another command line, behind the {@code env} that this one has, if it has one. */
  public List<String> inEnvironment(List<String> line) {
    List<String> settings = flags.stream().filter(Flag::isSetting).map(Flag::value).toList();
    Stream<String> env = settings.isEmpty() ? Stream.empty() : Stream.of(Option.SETTING.spelling());
    return Streams.concat(env, settings.stream(), line.stream()).toList();
  }

  public boolean has(Role... roles) {
    return flags.stream().anyMatch(flag -> flag.is(roles));
  }

  /** Of several flags with one role, the last one holds. */
  public Optional<Flag> last(Role role) {
    return Streams.findLast(flags.stream().filter(flag -> flag.is(role)));
  }

  public List<String> inputs() {
    return flags.stream().filter(Flag::isInput).map(Flag::name).toList();
  }

  /** The name of the file that it makes, where that is a program or a flag names it. */
  public String output() {
    return last(Role.OUTPUT).map(Flag::value).orElse("a.out");
  }

  /** Whether it makes a program, or the device's object for one. */
  public boolean links() {
    return !has(Role.ACTION, Role.DEVICE_ONLY);
  }

  public Invocation withFlags(List<Flag> others) {
    return new Invocation(dialect, program, others);
  }

  public Invocation by(String otherProgram) {
    return new Invocation(dialect, otherProgram, flags);
  }

  public Invocation dropping(Predicate<Flag> unwanted) {
    return withFlags(flags.stream().filter(unwanted.negate()).toList());
  }

  public Invocation without(Role... roles) {
    return dropping(flag -> flag.is(roles));
  }

  public Invocation changing(UnaryOperator<Flag> change) {
    return withFlags(flags.stream().map(change).toList());
  }

  /** The same with other names for some of its inputs. */
  public Invocation renaming(Map<String, String> inputs) {
    return changing(
        flag -> flag.isInput() ? Flag.input(inputs.getOrDefault(flag.name(), flag.name())) : flag);
  }

  /** Adds words at the very end. */
  public Invocation plus(List<String> words) {
    return withFlags(ImmutableList.copyOf(Iterables.concat(flags, dialect.options().split(words))));
  }

  /** Adds the dialect's usual flag for a role, with its value if it takes one. */
  public Invocation plus(Role role, String... value) {
    return plus(Lists.asList(dialect.options().spell(role), value));
  }

  /** The same, making this file in place of its own. */
  public Invocation writing(String output) {
    return without(Role.OUTPUT).plus(Role.OUTPUT, output);
  }

  /** Whether its program is named as drivers for C++ are. */
  public boolean isByCppDriver() {
    return SourceNames.withoutFolder(program).matches(".*(\\+\\+|cxx|CC).*");
  }
}
