package offcut.toolchain.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.ShellWords;

/**
 * Makes a {@link Command} of several steps, and turns one into a single step and back:
 *
 * <pre>
 * gcc -O2 -c a.c -o a.c.o
 * g++ -c b.cpp -o b.cpp.o
 * g++ a.c.o b.cpp.o -lm
 * </pre>
 */
public final class Steps {
  private static final String OBJECT = ".o";

  private Steps() {}

  /**
   * The command that makes some inputs of a link from their sources, and then links.
   *
   * @param compiles the compile of each such input, by its path in the link. Its source comes first
   *     in a result if it comes first here.
   * @param deviceLinks the device links between the compiles and the link, by what they make
   */
  public static Command linking(
      Map<String, Command> compiles,
      Map<String, Invocation> deviceLinks,
      Invocation link,
      Path folder) {
    List<Invocation> steps = new ArrayList<>();
    List<String> sources = new ArrayList<>();
    Map<String, String> made = new HashMap<>();
    compiles.forEach(
        (object, compile) -> {
          String name = SourceNames.unusedAmong(sources, compile.fileName());
          Invocation step =
              compile.last().without(Role.FOR_THE_BUILD).renaming(Map.of(compile.fileName(), name));
          sources.add(name);
          made.put(object, name + OBJECT);
          steps.add((step.has(Role.OBJECT) ? step : step.plus(Role.OBJECT)).writing(name + OBJECT));
        });
    deviceLinks.forEach(
        (object, step) -> {
          made.put(object, "device-link-" + steps.size() + OBJECT);
          steps.add(step.renaming(made).writing(requireNonNull(made.get(object))));
        });
    steps.add(link.renaming(made));
    List<Path> paths = compiles.values().stream().map(Command::source).toList();
    return new Command(
        List.copyOf(steps),
        List.copyOf(sources),
        new Command.Origin(folder, paths, folder.resolve(link.output())));
  }

  /** The same link, with a step of its own for each source. */
  public static Command apart(Command command) {
    if (command.hasSeveralSteps()) {
      return command;
    }
    Map<String, Command> compiles = new LinkedHashMap<>();
    for (int i = 0; i < command.sources().size(); i++) {
      Command one = command.only(i).dropping(flag -> flag.isInput() || flag.is(Role.LINKER));
      compiles.put(one.fileName(), one);
    }
    Invocation link = command.last().without(Role.LANGUAGE);
    List<Invocation> steps = linking(compiles, Map.of(), link, command.origin().folder()).steps();
    return new Command(withoutUnused(steps), command.sources(), command.origin());
  }

  /** How another command compiles the source at this place, as in "with -O0 in place of -O2". */
  public static String difference(
      Command command, Command other, int index, UnaryOperator<String> quote) {
    Invocation own = command.compileOf(index);
    Invocation others = apart(other).withSourceFolders().compileOf(index);
    BiFunction<Invocation, Invocation, String> onlyIn =
        (one, another) ->
            ShellWords.join(
                one.flags().stream()
                    .filter(flag -> !another.flags().contains(flag))
                    .flatMap(flag -> flag.words().stream())
                    .toList());
    String added = onlyIn.apply(others, own);
    String dropped = onlyIn.apply(own, others);
    return Stream.of(
            own.program().equals(others.program()) ? "" : "by " + quote.apply(others.program()),
            added.isEmpty()
                ? ""
                : "with "
                    + quote.apply(added)
                    + (dropped.isEmpty() ? "" : " in place of " + quote.apply(dropped)),
            dropped.isEmpty() || !added.isEmpty() ? "" : "without " + quote.apply(dropped))
        .filter(part -> !part.isEmpty())
        .collect(joining(" and "));
  }

  private static List<Invocation> withoutUnused(List<Invocation> steps) {
    Invocation link = steps.get(steps.size() - 1);
    return steps.stream()
        .filter(step -> step.equals(link) || link.inputs().contains(step.output()))
        .toList();
  }

  /**
   * All steps as one, under the flags of all of them: by the first compiler, and by the linker.
   * Each is only a guess that the same program comes of it, so it must be tested.
   */
  public static List<Command> merged(Command command) {
    if (!command.hasSeveralSteps()) {
      return List.of();
    }
    Set<Flag> compiling = new LinkedHashSet<>();
    List<Flag> sources = new ArrayList<>();
    for (Command compile : command.compiles()) {
      Invocation step = compile.last();
      Invocation plain = step.without(Role.ACTION, Role.OUTPUT);
      plain = step.has(Role.RELOCATABLE) ? plain.plus(Role.RELOCATABLE) : plain;
      compiling.addAll(plain.dropping(Flag::isInput).flags());
      sources.add(Flag.input(compile.fileName()));
    }
    // The compiles' flags follow the link's, so that their level holds. Libraries follow the
    // sources.
    List<Flag> linking = command.last().flags().stream().filter(command.flags()::contains).toList();
    Predicate<Flag> isLate = flag -> flag.isInput() || flag.is(Role.LINKER, Role.OUTPUT);
    List<Flag> flags =
        Streams.concat(
                linking.stream().filter(isLate.or(compiling::contains).negate()),
                compiling.stream(),
                sources.stream(),
                linking.stream().filter(isLate))
            .toList();
    return Stream.of(command.leading(), command.last())
        .map(step -> new Command(step.withFlags(flags), command.sources(), command.origin()))
        .distinct()
        .toList();
  }

  /** Whether a flag that is added to a command of several steps goes into this one. */
  static boolean suits(Flag flag, Invocation step, Command command) {
    boolean isLast = step.equals(command.last());
    if (flag.is(Role.LINKER, Role.ACTION, Role.OUTPUT)) {
      return isLast;
    }
    if (!step.dialect().takesFlagsOf(command.dialect())) {
      return false;
    }
    if (step.links()) {
      return !flag.is(Role.WARNING, Role.STANDARD, Role.PREPROCESSOR, Role.LANGUAGE);
    }
    return step.inputs().stream().anyMatch(SourceNames::isFortran)
        == SourceNames.isFortran(command.fileName());
  }

  /** Without the steps that have no input left, and without what those made. */
  static List<Invocation> withoutIdle(List<Invocation> steps) {
    List<Invocation> kept = new ArrayList<>();
    Set<String> gone = new HashSet<>();
    for (int i = 0; i < steps.size(); i++) {
      Invocation step = steps.get(i).dropping(flag -> flag.isInput() && gone.contains(flag.name()));
      if (step.inputs().isEmpty() && i < steps.size() - 1) {
        gone.add(step.output());
      } else {
        kept.add(step);
      }
    }
    return List.copyOf(kept);
  }

  /** The steps on the files of a result whose first has this name. */
  static List<Invocation> onResult(Command command, String first) {
    if (first.equals(command.fileName())) {
      return command.steps();
    }
    Map<String, String> names = new HashMap<>();
    for (int i = 0; i < command.sources().size(); i++) {
      String source = command.sources().get(i);
      String renamed = Bundle.resultName(first, i, source);
      names.put(source, renamed);
      if (command.hasSeveralSteps()) {
        names.put(source + OBJECT, SourceNames.withExtension(renamed, OBJECT));
      }
    }
    return command
        .editing(step -> step.changing(flag -> renamed(flag, names)).renaming(names))
        .steps();
  }

  /**
   * A precompiled module is named after its interface, so a flag that reads one follows that file.
   */
  private static Flag renamed(Flag flag, Map<String, String> names) {
    if (flag.is(Role.OUTPUT) && flag.value().endsWith(OBJECT)) {
      return flag.withValue(names.getOrDefault(flag.value(), flag.value()));
    }
    String module = flag.value().substring(flag.value().lastIndexOf('=') + 1);
    String renamed = names.get(SourceNames.withExtension(module, Bundle.INTERFACE));
    return flag.is(Role.PRECOMPILED_MODULE) && renamed != null
        ? flag.withValue(
            flag.value().replace("=" + module, "=" + SourceNames.withExtension(renamed, ".pcm")))
        : flag;
  }

  static List<String> inOneLine(List<List<String>> lines) {
    return lines.size() == 1
        ? lines.get(0)
        : ShellWords.inShell(lines.stream().map(ShellWords::join).collect(joining(" && ")));
  }
}
