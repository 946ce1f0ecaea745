package offcut.detect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.check.FaultVerdict;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.oracle.InterestingnessTest;
import offcut.store.SourceFiles;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.HostCheck;
import offcut.toolchain.UsersFiles;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Targets;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.FaultClues;
import offcut.toolchain.message.SourceLine;

/**
 * Tells a mistake in the source from valid code that a compiler rejects. It takes a compiler of
 * another project whose first error is on the same line. Where there is none that can read the
 * source, only a message that no bug of a compiler's gives will do.
 */
record OrdinaryError(Compiler compiler, InterestingnessTest test, Source original) {
  private static final Pattern PLAINLY_A_MISTAKE =
      Pattern.compile(
          "^expected (a )?['\"];['\"]|^expected ',' or ';'|^Symbol '(?!omp_|acc_)\\w+' .* has no IMPLICIT type|^No explicit type declared for '(?!omp_|acc_)");

  /** What one compiler has and another lacks says nothing of the source. */
  private static final Pattern OF_THE_COMPILER =
      Pattern.compile("'_\\w*'|[mM]odule file|No such file|not found");

  private static final Pattern DIRECTIVE =
      Pattern.compile("(?i)\\s*(#\\s*pragma|[!c*]\\$|#\\s*error)");

  /** The verdict, if the first error of a failed compile is a mistake in the user's own line. */
  Optional<FaultVerdict> in(Observation failed) throws InterruptedException {
    Optional<SourceLine> place = placeOf(failed);
    Optional<String> message = firstError(failed);
    UsersFiles files = new UsersFiles(compiler.command());
    if (place.isEmpty()
        || message.isEmpty()
        || FamilyTable.showsCrash(failed.output())
        || Diagnosis.of(failed).isMissingHeader()
        || !files.isUsers(place.get().file())) {
      return Optional.empty();
    }
    Optional<String> line = unlessOfDirective(place.get());
    Optional<String> evidence =
        line.isEmpty() ? Optional.empty() : evidence(place.get(), message.get());
    return evidence.map(
        words ->
            new FaultVerdict(
                FaultVerdict.Fault.PROGRAM,
                "an ordinary error in the source: " + message.get() + words,
                List.of(
                    new FaultVerdict.Quote(
                        files.nameOf(place.get().file()),
                        place.get().line(),
                        line.orElseThrow().strip())),
                // A compiler misses a token only when it meets the next.
                message.get().startsWith("expected")
                    ? "Correct that line, or the one before it."
                    : "Correct that line.",
                Optional.empty(),
                List.of(new FaultVerdict.Check("the compiler's own diagnosis", Optional.empty()))));
  }

  /** The words that say who else rejects the line. Nothing if it may be valid. */
  private Optional<String> evidence(SourceLine place, String message) throws InterruptedException {
    Command command = test.command().orElseThrow();
    Optional<String> byItsWords =
        Optional.of("").filter(any -> PLAINLY_A_MISTAKE.matcher(message).find());
    // A host's compiler stumbles over any launch and any thread's index.
    Optional<HostCheck> other =
        Targets.hasKernels(command)
            ? Optional.empty()
            : HostCheck.inAnyLanguage(compiler.running(command));
    if (other.isEmpty()) {
      return byItsWords;
    }
    List<String> sources =
        command.sources().stream().filter(SourceNames.withoutFolder(place.file())::equals).toList();
    List<String> line =
        ImmutableList.copyOf(
            Iterables.concat(
                other.get().arguments(), sources.isEmpty() ? command.sources() : sources));
    Observation second =
        compiler.runner().run(test.request(original, List.of(Compiler.step(line))));
    boolean agrees =
        !FamilyTable.showsCrash(second.output())
            && firstError(second).filter(it -> !OF_THE_COMPILER.matcher(it).find()).isPresent()
            && placeOf(second)
                .filter(
                    it ->
                        SourceNames.withoutFolder(it.file())
                            .equals(SourceNames.withoutFolder(place.file())))
                .filter(
                    it -> Math.abs(it.line() - place.line()) <= (byItsWords.isPresent() ? 2 : 0))
                .isPresent();
    if (agrees) {
      return Optional.of(
          " (" + SourceNames.withoutFolder(line.get(0)) + " has an error there too)");
    }
    return second.succeeded() ? Optional.empty() : byItsWords;
  }

  private static Optional<SourceLine> placeOf(Observation failed) {
    return FaultClues.in(failed.output()).lines().stream().findFirst();
  }

  private static Optional<String> firstError(Observation failed) {
    return Diagnostics.errors(Diagnostics.lines(failed.output())).stream().findFirst();
  }

  /** The text of a line, unless it is a directive or continues one. */
  private Optional<String> unlessOfDirective(SourceLine place) {
    String own = test.files().files(original.text()).get(SourceNames.withoutFolder(place.file()));
    Path header = Path.of(place.file());
    String text =
        own != null
            ? own
            : header.isAbsolute() && Files.isRegularFile(header) ? SourceFiles.read(header) : "";
    List<String> lines = Text.decode(text).lines().limit(place.line()).toList();
    int first = lines.size() - 1;
    while (first > 0 && lines.get(first - 1).stripTrailing().endsWith("\\")) {
      first--;
    }
    return first < 0
            || lines.size() < place.line()
            || DIRECTIVE.matcher(lines.get(first)).lookingAt()
        ? Optional.empty()
        : Optional.of(lines.get(lines.size() - 1));
  }
}
