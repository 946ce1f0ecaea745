package offcut.build;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.lang.LanguageTable;
import offcut.lang.api.Modules;
import offcut.store.SourceFiles;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.OptionTable;
import offcut.toolchain.command.Role;

/**
 * Makes the C++20 modules that a compile imports sources of that command, so that each test and
 * {@code repro.sh} build them. That is for a failure that does not survive their being pasted in,
 * and for a compiler that finds its precompiled modules only in the user's own folder.
 */
public record ModuleTracer(Modules language, Runner runner, Duration timeout) {

  /** Empty unless the command has one source, which imports a module. */
  public static Optional<Modules> modulesOf(Command command) {
    if (command.sources().size() != 1 || command.hasSeveralSteps()) {
      return Optional.empty();
    }
    return LanguageTable.forFile(command.source().toString())
        .modules(command)
        .filter(modules -> modules.areImportedBy(SourceFiles.read(command.source())));
  }

  /**
   * The command that also builds the imported modules, or the same if no source of one is found.
   */
  public Command building(Command command) throws InterruptedException {
    Executables.requireCompiler(command.program());
    Compiler compiler = Compiler.ask(command, runner, timeout);
    Map<String, Path> modules = language.sourcesFor(SourceFiles.read(command.source()), compiler);
    return modules.isEmpty() ? command : withSources(compiler, modules);
  }

  /** Which to reduce, of the user's command and what {@link #building} has made of it. */
  public Command choose(Command command, Command building) throws InterruptedException {
    if (building.equals(command) || !command.has(Role.PRECOMPILED_MODULE)) {
      return building;
    }
    Compiler compiler = Compiler.ask(command, runner, timeout);
    Source source = Source.of(SourceFiles.read(command.source()));
    Optional<Diagnosis> failure = failureOf(command, source.text());
    String pasted = language.pasteInto(source, compiler).orElse(source).text();
    if (failure.isEmpty()
        || failureOf(command.without(Role.FORCED_INCLUDE), pasted).equals(failure)) {
      return command;
    }
    String all =
        Bundle.of(building.sources())
            .join(building.origin().sources().stream().map(SourceFiles::read).toList());
    return failureOf(building, all).equals(failure) ? building : command;
  }

  /** The user's source stays the first of the result's files, but the compiler gets to it last. */
  private static Command withSources(Compiler compiler, Map<String, Path> modules) {
    Command command = compiler.command();
    Map<String, String> files =
        Maps.toMap(modules.keySet(), name -> "module-" + name.replace(':', '-') + Bundle.INTERFACE);
    List<Flag> flags = new ArrayList<>();
    OptionTable options = command.dialect().options();
    // These flags tie a compile to the build's precompiled modules, or to a single source.
    for (Flag flag :
        command.without(Role.PRECOMPILED_MODULE, Role.FOR_THE_BUILD, Role.LANGUAGE).flags()) {
      if (command.isSource(flag)) {
        flags.addAll(options.split(compiler.family().driver().moduleFlags(files)));
        files.values().forEach(file -> flags.add(Flag.input(file)));
      }
      // Several compiles cannot have one output, and a check of the syntax alone writes no module.
      if (command.links() || !flag.is(Role.OUTPUT)) {
        flags.add(
            flag.is(Role.SYNTAX_ONLY) ? options.flag(List.of(options.spell(Role.OBJECT))) : flag);
      }
    }
    Command.Origin origin = command.origin();
    return new Command(
        command.last().withFlags(flags),
        ImmutableList.copyOf(Iterables.concat(command.sources(), files.values())),
        new Command.Origin(
            origin.folder(),
            ImmutableList.copyOf(Iterables.concat(origin.sources(), modules.values())),
            origin.output()));
  }

  private Optional<Diagnosis> failureOf(Command command, String text) throws InterruptedException {
    Step compile = Compiler.step(command.withSourceFolders());
    Observation observed =
        runner.run(
            new Request(
                Bundle.of(command.sources()).files(text),
                Map.of(),
                List.of(compile),
                timeout,
                Optional.empty()));
    return observed.succeeded() ? Optional.empty() : Optional.of(Diagnosis.of(observed));
  }
}
