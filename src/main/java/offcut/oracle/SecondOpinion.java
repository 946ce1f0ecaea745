package offcut.oracle;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Text;
import offcut.core.Verdict;
import offcut.exec.Runner;
import offcut.toolchain.Compiler;
import offcut.toolchain.HostCheck;
import offcut.toolchain.PrecompiledIncludes;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.job.Precompilation;
import offcut.toolchain.message.Diagnostics;
import org.jspecify.annotations.Nullable;

/**
 * Has another compiler check each candidate. The user's compiler cannot vouch for code that it
 * crashes on or rejects, and it accepts extensions that make a maintainer doubt a report. So a
 * candidate may have only the kinds of error under the other compiler that an earlier source has.
 */
public final class SecondOpinion {
  /** One compiler's built-in functions and types are unknown to the other. */
  private static final Pattern ABOUT_A_BUILT_IN =
      Pattern.compile("'__(builtin|atomic|c11|nv|hip|sync)_\\w*'");

  private static final int LONGEST_CHECKED_FIRST = 20_000;

  private record Known(Source source, List<String> errors) {
    /** The other compiler lacks a header, and so has no opinion. */
    boolean isUnreadable() {
      return errors.stream().anyMatch(line -> line.contains("fatal error"));
    }
  }

  private final InterestingnessTest test;
  private final List<String> arguments;
  private final Runner runner;
  private final Supplier<Source> earlier;
  private volatile @Nullable Known known;

  private SecondOpinion(
      InterestingnessTest test, List<String> arguments, Runner runner, Supplier<Source> earlier) {
    this.test = test;
    this.arguments = arguments;
    this.runner = runner;
    this.earlier = earlier;
  }

  /**
   * Makes an oracle accept only the candidates that are as valid as the earlier source, which is
   * checked only once a candidate has an error. With no other compiler, or for a program that runs
   * and has no OpenMP, the oracle stays as it is.
   */
  public static UnaryOperator<Oracle> of(
      Compiler users, InterestingnessTest test, boolean isPedantic, Supplier<Source> earlier)
      throws InterruptedException {
    Command command = test.command().orElseThrow();
    // The checker builds a program without its directives, so only a compiler can vouch for those.
    Optional<HostCheck> other =
        HostCheck.besides(users.running(command))
            .filter(any -> !test.runsProgram() || command.has(Role.OPENMP));
    if (other.isEmpty()) {
      return UnaryOperator.identity();
    }
    List<String> arguments = (isPedantic ? other.get().pedantic() : other.get()).arguments();
    List<String> compile = Stream.concat(arguments.stream(), Stream.of(test.fileName())).toList();
    Runner precompiling =
        new PrecompiledIncludes(
            test.fileName(),
            Precompilation.besideHeader(arguments, users.command().isCpp(), compile),
            users.runner());
    // Only the passes, which are held to pedantic rules, test the same includes again and again.
    Runner runner = isPedantic ? precompiling : users.runner();
    Oracle opinion = new SecondOpinion(test, arguments, runner, earlier)::judge;
    boolean isCheaper = isPedantic && isCheaperThanTest(users);
    // Where the check is the cheaper of the two, it spares the test of a candidate that does not
    // compile.
    Predicate<Source> goesFirst =
        candidate ->
            isCheaper
                && candidate.text().length() < LONGEST_CHECKED_FIRST
                && !candidate.text().contains("#include");
    return oracle ->
        candidate ->
            (goesFirst.test(candidate) ? opinion.and(oracle) : oracle.and(opinion)).test(candidate);
  }

  /**
   * Whether the other compiler checks a small source in less time than the user's takes to fail.
   */
  public static boolean isCheaperThanTest(Compiler users) {
    return HostCheck.besides(users).filter(HostCheck::startsQuickly).isPresent()
        && (users.command().links() || users.family().fastTests().smallPrelude().isPresent());
  }

  private Verdict judge(Source candidate) throws InterruptedException {
    Known checked = known;
    List<String> errors =
        checked != null && checked.isUnreadable() && checked.source.equals(earlier.get())
            ? List.of()
            : errorsIn(candidate);
    if (errors.isEmpty()) {
      return new Verdict.Reproduces();
    }
    Known before = checkEarlier();
    Set<String> allowed =
        before.errors.stream().map(SecondOpinion::kindOf).collect(toImmutableSet());
    String added =
        errors.stream().filter(line -> !allowed.contains(kindOf(line))).collect(joining("\n"));
    return added.isEmpty() || before.isUnreadable()
        ? new Verdict.Reproduces()
        : new Verdict.Rejected(added);
  }

  private synchronized Known checkEarlier() throws InterruptedException {
    Source source = earlier.get();
    if (known == null || !known.source.equals(source)) {
      known = new Known(source, errorsIn(source));
    }
    return known;
  }

  private List<String> errorsIn(Source source) throws InterruptedException {
    // Line markers would silence what is said of the lines that they put in a system header.
    Source plain = Source.of(Text.withoutLineMarkers(source.text()));
    List<String> line =
        Stream.concat(arguments.stream(), test.files().files(plain.text()).keySet().stream())
            .toList();
    return Diagnostics.lines(runner.run(test.request(plain, List.of(Compiler.step(line)))).output())
        .stream()
        .filter(
            said ->
                !Diagnostics.errors(List.of(said)).isEmpty()
                    && !ABOUT_A_BUILT_IN.matcher(said).find())
        .toList();
  }

  private static String kindOf(String error) {
    return Diagnostics.kindOf(Diagnostics.errors(List.of(error)).get(0))
        .replaceFirst("; did you mean.*", "");
  }
}
