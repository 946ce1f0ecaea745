package offcut.check;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import offcut.core.Bundle;
import offcut.core.Finding;
import offcut.core.Location;
import offcut.core.Source;
import offcut.lang.LanguageTable;
import offcut.lang.api.ProgramText;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.check.HostBuild;
import offcut.toolchain.check.HostBuild.Watch;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.family.CompilerFamily;

/**
 * Runs a test's program on the host by the rules of its language and its offload model, and says
 * where it breaks them. It needs no GPU, and GCC or clang alone will do.
 */
public final class Checker {
  private record Key(String text, Variation variation) {}

  private final Compiler compiler;
  private final Command command;
  private final Bundle files;

  /** The sources that the failure is known not to depend on the build of. */
  private final Set<String> cleared;

  private final List<CheckedBuild> builds;

  /** The first build that has worked for each kind of watch. Findings compare only within one. */
  private final Map<Watch, CheckedBuild> chosen = new ConcurrentHashMap<>();

  private final Cache<Key, CheckedRun> runs = CacheBuilder.newBuilder().maximumSize(200).build();

  /** The reference is the one that the user has given, whose compiler is then preferred. */
  public Checker(Compiler compiler, InterestingnessTest test, Optional<Command> reference)
      throws InterruptedException {
    this.compiler = compiler;
    command = test.command().orElseThrow();
    files = test.files();
    cleared = Set.of();
    CompilerFamily trusted =
        reference.filter(good -> !good.program().equals(command.program())).isPresent()
            ? Compiler.ask(reference.get(), compiler.runner(), test.timeout()).family()
            : compiler.family();
    builds =
        HostBuild.all(compiler, command, trusted).stream()
            .filter(any -> command.links() && !command.has(Role.OTHER_MODEL))
            .map(
                host ->
                    new CheckedBuild(
                        host, test, compiler.runner(), compiler.family().checks(), List.of()))
            .toList();
  }

  private Checker(Checker whole, List<Integer> focus) {
    compiler = whole.compiler;
    command = whole.command;
    files = whole.files;
    cleared =
        IntStream.range(0, command.sources().size())
            .filter(i -> !focus.contains(i))
            .mapToObj(command.sources()::get)
            .collect(toImmutableSet());
    builds = whole.builds.stream().map(build -> build.focusedOn(focus)).toList();
  }

  /**
   * The same for a failure that shows only if the sources at these places are built in the failing
   * way. What an optimiser may make of undefined behaviour is then looked for only in those, which
   * spares most of the time of a large program's build. Memory is still watched in all.
   */
  public Checker focusedOn(List<Integer> places) {
    return places.isEmpty() ? this : new Checker(this, places);
  }

  /** Whether a finding may be in one of those sources. A header may be in any. */
  boolean isInFocus(Finding finding) {
    return finding.places().isEmpty()
        || finding.places().stream().anyMatch(at -> !cleared.contains(at.file()));
  }

  Compiler compiler() {
    return compiler;
  }

  /** Whether the program has directives or kernels. */
  boolean isLowered() {
    return command.compiles().stream().anyMatch(CheckedBuild::isLowered);
  }

  CheckedRun run(Source source, Variation variation) throws InterruptedException {
    Key key = new Key(source.text(), variation);
    CheckedRun run = runs.getIfPresent(key);
    if (run == null) {
      run = runAnew(source, variation);
      runs.put(key, run);
    }
    return run;
  }

  private CheckedRun runAnew(Source source, Variation variation) throws InterruptedException {
    CheckedBuild known = chosen.get(variation.watch());
    List<CheckedRun> failed = new ArrayList<>();
    for (CheckedBuild build : known == null ? builds : List.of(known)) {
      CheckedRun run = build.run(source, variation);
      if (run.hasStarted()) {
        chosen.putIfAbsent(variation.watch(), build);
        return run;
      }
      failed.add(run);
    }
    return failed.isEmpty()
        ? CheckedRun.notStarted("no installed compiler can instrument this command's program")
        : failed.get(0);
  }

  /** The thorough run by each compiler that is not of the failing command's project. */
  List<CheckedRun> byOtherCompilers(Source source) throws InterruptedException {
    List<CheckedRun> all = new ArrayList<>();
    for (CheckedBuild build : builds) {
      if (!compiler.family().checks().instrumenter().equals(Optional.of(build.host().by()))) {
        all.add(
            build.equals(chosen.get(Watch.ACCESSES))
                ? run(source, Variation.THOROUGH)
                : build.run(source, Variation.THOROUGH.blind(true)));
      }
    }
    return all;
  }

  /** The defects that show in the text of the sources. */
  List<Finding> inspect(Source source) {
    Map<String, String> texts = files.files(source.text());
    List<Finding> findings = new ArrayList<>();
    for (Command compile : CheckedBuild.compilesOf(command)) {
      String text = texts.getOrDefault(compile.fileName(), "");
      textOf(compile)
          .ifPresent(
              language ->
                  findings.addAll(language.inspect(text, compile.fileName(), compile.isCpp())));
    }
    return findings;
  }

  static Optional<ProgramText> textOf(Command compile) {
    return LanguageTable.forTypes(compile.fileTypes()).programText();
  }

  /** A change of the one source that holds a finding's line. */
  @FunctionalInterface
  interface Rewriting {
    List<String> apply(ProgramText language, String text, int line, boolean isCpp);
  }

  /** The whole source with each such change. There are none for a line in a header. */
  List<Source> rewritten(Source source, Location place, Rewriting rewriting) {
    List<Source> sources = new ArrayList<>();
    for (Command compile : CheckedBuild.compilesOf(command)) {
      Optional<ProgramText> language =
          textOf(compile).filter(any -> compile.fileName().equals(place.file()));
      Map<String, String> texts = new HashMap<>(files.files(source.text()));
      String own = texts.getOrDefault(place.file(), "");
      for (String text :
          language
              .map(it -> rewriting.apply(it, own, place.line(), compile.isCpp()))
              .orElse(List.of())) {
        texts.put(place.file(), text);
        sources.add(Source.of(files.textOf(texts)));
      }
    }
    return sources;
  }

  /** Forms of a source, each of which may lack a finding. */
  List<Source> repairs(Source source, Finding finding) {
    List<Source> sources = new ArrayList<>();
    for (Location place : finding.places()) {
      sources.addAll(
          rewritten(
              source,
              place,
              (language, text, line, isCpp) -> {
                Source own = Source.of(text).verbatim();
                return language.repairs(own, finding, line).stream()
                    .map(edit -> own.apply(edit).text())
                    .toList();
              }));
    }
    return sources;
  }
}
