package offcut.toolchain.command;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparingInt;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Text;

/**
 * What builds the sources of a reduction, moved so that it runs in any folder that holds them: its
 * other inputs have absolute paths, and its outputs have none.
 *
 * <p>Most commands have one step. One that comes from a build may first compile each source by
 * itself, with the compiler and the flags that the build had for it, and link last. {@link Steps}
 * puts such a command together. Here it reads as if it were one step: {@link #flags} leaves out the
 * flags and objects that only join the steps, and a change of flags holds for all steps.
 *
 * @param sources the sources' names in the steps. The first source's compiler is the command's.
 * @param origin where the user's files are
 */
public record Command(List<Invocation> steps, List<String> sources, Origin origin) {
  /** Where the command ran as the user typed it, and the paths of its sources and its output. */
  public record Origin(Path folder, List<Path> sources, Path output) {}

  /** From the least optimisation to the most. */
  public static final List<String> LEVELS = Text.words("-O0 -Og -O -O1 -Oz -Os -O2 -O3 -Ofast");

  public Command(Invocation only, List<String> sources, Origin origin) {
    this(List.of(only), sources, origin);
  }

  /** The name of the first source. */
  public String fileName() {
    return sources.get(0);
  }

  public Path source() {
    return origin.sources.get(0);
  }

  public String outputName() {
    return SourceNames.withoutFolder(origin.output.toString());
  }

  public boolean hasSeveralSteps() {
    return steps.size() > 1;
  }

  /** The step that makes the command's output. */
  public Invocation last() {
    return steps.get(steps.size() - 1);
  }

  /** The step that compiles the first source. */
  public Invocation leading() {
    return compileOf(0);
  }

  /** The step that compiles the source at this place. */
  public Invocation compileOf(int index) {
    return steps.stream()
        .filter(step -> step.inputs().contains(sources.get(index)))
        .findFirst()
        .orElse(last());
  }

  /** That step as a command of its own. */
  public Command lead() {
    return new Command(leading(), sources, origin);
  }

  public String program() {
    return leading().program();
  }

  public Dialect dialect() {
    return leading().dialect();
  }

  /** Each step that has sources, as a command on those. */
  public List<Command> compiles() {
    if (!hasSeveralSteps()) {
      return List.of(this);
    }
    Map<String, Invocation> readers = new HashMap<>();
    steps.forEach(step -> step.inputs().forEach(input -> readers.putIfAbsent(input, step)));
    List<Command> compiles = new ArrayList<>();
    for (int i = 0; i < sources.size(); i++) {
      Invocation step = readers.get(sources.get(i));
      if (step != null) {
        compiles.add(new Command(step, sources, origin).only(i));
      }
    }
    return compiles;
  }

  /** The command line of each step, for the files of a result whose first has this name. */
  public List<List<String>> lines(String first) {
    return Steps.onResult(this, first).stream().map(Invocation::words).toList();
  }

  /** All steps as one command line, for such a result. Several are joined by a shell. */
  public List<String> on(String first) {
    return Steps.inOneLine(lines(first));
  }

  public List<String> arguments() {
    return on(fileName());
  }

  /** The same with the sources where the user has them. */
  public List<String> onOriginals() {
    Map<String, String> paths = new HashMap<>();
    Streams.forEachPair(
        sources.stream(),
        origin.sources.stream(),
        (name, path) -> paths.put(name, path.toString()));
    return Steps.inOneLine(steps.stream().map(step -> step.renaming(paths).words()).toList());
  }

  /** The flags and inputs of all steps, but for those that only join one step to the next. */
  public List<Flag> flags() {
    BiPredicate<Flag, Invocation> joins = joins();
    List<Flag> flags = new ArrayList<>();
    steps.forEach(
        step -> step.flags().stream().filter(flag -> !joins.test(flag, step)).forEach(flags::add));
    return flags;
  }

  /** Holds for the flags of a step that only hand its output to the next, and for such inputs. */
  private BiPredicate<Flag, Invocation> joins() {
    Set<String> objects =
        steps.stream().limit(steps.size() - 1L).map(Invocation::output).collect(toImmutableSet());
    return (flag, step) ->
        flag.isInput()
            ? objects.contains(flag.name())
            : flag.is(Role.ACTION, Role.OUTPUT, Role.DEVICE_LINK) && !step.equals(last());
  }

  /** Whether a flag has any of these roles. */
  public boolean has(Role... roles) {
    return flags().stream().anyMatch(flag -> flag.is(roles));
  }

  /** For a compiler's own folder: whether it has a flag of this form. */
  public boolean has(Pattern form) {
    return flags().stream().anyMatch(flag -> flag.is(form));
  }

  /** The value of each flag that has this role. */
  public Stream<String> values(Role role) {
    return flags().stream().filter(flag -> flag.is(role)).map(Flag::value);
  }

  /** The names of the macros that another command sets otherwise. */
  public Set<String> macrosUnlike(Command other) {
    return Sets.symmetricDifference(
            values(Role.MACRO).collect(toImmutableSet()),
            other.values(Role.MACRO).collect(toImmutableSet()))
        .stream()
        .map(macro -> macro.replaceFirst("(?s)[=(].*", ""))
        .collect(toImmutableSet());
  }

  public boolean isSource(Flag flag) {
    return flag.isInput() && sources.contains(flag.name());
  }

  public boolean links() {
    return last().links();
  }

  /**
   * The extensions of its sources, and the languages that they are read in. For Fortran, those of
   * the form that a flag asks for.
   */
  public List<String> fileTypes() {
    return compiles().stream().flatMap(SourceLanguages::fileTypes).toList();
  }

  public boolean isCpp() {
    return compiles().stream().anyMatch(SourceLanguages::isCpp);
  }

  /** Whether any source is in C or one of its relatives. */
  public boolean hasCSource() {
    return fileTypes().stream().anyMatch(SourceLanguages::isOfC);
  }

  public boolean hasFortranSource() {
    return fileTypes().stream().anyMatch(SourceLanguages::isFortran);
  }

  /** Whether its compiler reads C or Fortran, unlike a tool for IR or another language. */
  public boolean takesDriverFlags() {
    return hasCSource() || hasFortranSource();
  }

  /** The optimisation flag that holds, if all its compiles have the same one. */
  public Optional<String> givenLevel() {
    List<Optional<String>> levels =
        compiles().stream()
            .map(one -> one.last().last(Role.LEVEL).map(Flag::name))
            .distinct()
            .toList();
    return levels.size() == 1 ? levels.get(0) : Optional.empty();
  }

  /** The highest level at which a source is compiled, by a flag or by the compiler's default. */
  public String level() {
    return compiles().stream()
        .map(one -> one.givenLevel().orElseGet(() -> one.dialect().defaultLevel(one.last())))
        .max(comparingInt(LEVELS::indexOf))
        .orElseThrow();
  }

  public boolean optimises() {
    return !level().equals(LEVELS.get(0));
  }

  /** The same with every source at this level, whichever compiler it is for. */
  public Command atLevel(String level) {
    return without(Role.LEVEL).editing(step -> beforeSources(step, List.of(level)));
  }

  /** The same command, as if the user had typed this output, which {@code --run} may then name. */
  public Command writing(Path output) {
    return new Command(
        without(Role.OUTPUT).plus(Role.OUTPUT, String.valueOf(output.getFileName())).steps,
        sources,
        new Origin(origin.folder, origin.sources, output));
  }

  /** The same command on one of its sources alone. */
  public Command only(int index) {
    return only(List.of(index));
  }

  /** The same on the sources at these places. */
  public Command only(List<Integer> places) {
    List<String> names = places.stream().map(sources::get).toList();
    Origin own =
        new Origin(origin.folder, places.stream().map(origin.sources::get).toList(), origin.output);
    return new Command(steps, names, own)
        .dropping(flag -> isSource(flag) && !names.contains(flag.name()));
  }

  /** The same command, which finds the headers and modules beside the user's sources. */
  public Command withSourceFolders() {
    Map<Invocation, List<String>> flags = new HashMap<>();
    compiles()
        .forEach(compile -> flags.put(compile.last(), SourceLanguages.foldersToSearch(compile)));
    return editing(step -> beforeSources(step, flags.getOrDefault(step, List.of())));
  }

  /** Adds flags to each step that has a use for them, and that knows the first compiler's flags. */
  public Command plus(List<String> words) {
    List<Flag> added = dialect().options().split(words);
    return editing(
        step ->
            beforeSources(
                step,
                added.stream()
                    .filter(flag -> !hasSeveralSteps() || Steps.suits(flag, step, this))
                    .flatMap(flag -> flag.words().stream())
                    .toList()));
  }

  public Command plus(String... words) {
    return plus(List.of(words));
  }

  /** Adds the usual flag for a role, with its value if it takes one. */
  public Command plus(Role role, String... value) {
    return plus(Lists.asList(dialect().options().spell(role), value));
  }

  /** Adds flags at the end of a step, but before sources that stand there. */
  private Invocation beforeSources(Invocation step, List<String> words) {
    List<Flag> flags = new ArrayList<>(step.flags());
    int end = flags.size();
    while (end > 0 && isSource(flags.get(end - 1))) {
      end--;
    }
    flags.addAll(end, step.dialect().options().split(words));
    return step.withFlags(flags);
  }

  public Command without(Role... roles) {
    return dropping(flag -> flag.is(roles));
  }

  /** For a compiler's own folder: without the flags of this form. */
  public Command without(Pattern form) {
    return dropping(flag -> flag.is(form));
  }

  /** The first source always stays. A step goes with the last of its inputs. */
  public Command dropping(Predicate<Flag> unwanted) {
    return droppingFrom(steps, unwanted);
  }

  /** The same, only in these steps. */
  public Command droppingFrom(List<Invocation> some, Predicate<Flag> unwanted) {
    BiPredicate<Flag, Invocation> joins = joins();
    Set<Invocation> chosen = Set.copyOf(some);
    Command shorter =
        editing(
            step ->
                step.dropping(
                    flag ->
                        unwanted.test(flag)
                            && !flag.name().equals(fileName())
                            && !joins.test(flag, step)
                            && chosen.contains(step)));
    return new Command(Steps.withoutIdle(shorter.steps), sources, origin);
  }

  public Command changing(UnaryOperator<Flag> change) {
    return editing(step -> step.changing(change));
  }

  public Command editing(UnaryOperator<Invocation> change) {
    return new Command(steps.stream().map(change).toList(), sources, origin);
  }
}
