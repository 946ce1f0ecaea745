package offcut.reduce;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.message.Diagnostics;

/**
 * Stands in for a device link that lacks a symbol. It only writes the device's assembly, and
 * accepts a source whose PTX declares that symbol as external. Linking the device's runtime would
 * take seconds.
 */
final class ExternalSymbols implements Oracle {
  private static final String FILE = "offcut-device.s";
  private static final Pattern EXTERNAL =
      Pattern.compile("\\.extern\\s+\\.func\\s+(?:\\([^)]*\\)\\s*)?([\\w$]+)");

  /** The link finds these in OpenMP's runtime. */
  private static final Pattern OF_THE_RUNTIME = Pattern.compile("(__kmpc|omp)_.*");

  private final InterestingnessTest test;
  private final List<Step> steps;
  private final Runner runner;
  private Set<String> allowed = Set.of();

  private ExternalSymbols(InterestingnessTest test, List<Step> steps, Runner runner) {
    this.test = test;
    this.steps = steps;
    this.runner = runner;
  }

  /**
   * Nothing unless the failure is such a link's. A candidate may lack only what the best source
   * does.
   */
  static Optional<Oracle> of(
      InterestingnessTest test, Compiler compiler, Command quick, Source best, Runner runner)
      throws InterruptedException {
    Optional<Command> assembly =
        compiler.family().fastTests().deviceAssembly(quick, compiler.driver());
    if (assembly.isEmpty()
        || !quick.links()
        || quick.sources().size() > 1
        || test.run().isPresent()
        || !test.signature().startsWith(Diagnostics.UNDEFINED_SYMBOL)) {
      return Optional.empty();
    }
    List<List<String>> jobs =
        compiler.jobs(assembly.get().without(Role.OUTPUT).plus(Role.OUTPUT, FILE));
    ExternalSymbols oracle =
        new ExternalSymbols(
            test,
            jobs.stream().map(job -> DriverJobs.forkable(test.steps().get(0), job)).toList(),
            runner);
    oracle.allowed = externalsIn(oracle.compile(best));
    return Optional.of(oracle);
  }

  @Override
  public Verdict test(Source candidate) throws InterruptedException {
    Observation observed = compile(candidate);
    Set<String> externals = externalsIn(observed);
    boolean lacksIt =
        externals.stream()
            .anyMatch(
                name ->
                    Diagnostics.isSameError(Diagnostics.UNDEFINED_SYMBOL + name, test.signature()));
    return lacksIt && allowed.containsAll(externals)
        ? new Verdict.Reproduces()
        : new Verdict.Rejected(Diagnostics.essentials(observed.output()));
  }

  private Observation compile(Source source) throws InterruptedException {
    return runner.run(test.request(source, steps).wanting(FILE));
  }

  private static Set<String> externalsIn(Observation observed) {
    return EXTERNAL
        .matcher(observed.file().orElse(""))
        .results()
        .map(found -> found.group(1))
        .filter(OF_THE_RUNTIME.asMatchPredicate().negate())
        .collect(toImmutableSet());
  }
}
