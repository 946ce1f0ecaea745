package offcut.experiment.advice;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import offcut.core.Markdown;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.experiment.Investigation.Original;
import offcut.experiment.VariantRunner;
import offcut.experiment.WorkaroundList.Breadth;
import offcut.lang.api.SourceChange;
import offcut.oracle.InterestingnessTest;
import offcut.store.OutputFolder;
import offcut.store.format.ReportJson.Workaround;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.OptionTable;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Targets;
import offcut.toolchain.message.ToolMessages;

/**
 * Tries a change on the user's unreduced input, and lists it if the input then passes.
 *
 * @param hasTime is asked before each build
 */
record WorkaroundTester(Original original, VariantRunner variants, BooleanSupplier hasTime) {
  static final String MAY_CHANGE_MEANING = "This may change what the program computes.";

  Command command() {
    return original.test().command().orElseThrow();
  }

  boolean passesWith(Command command) throws InterruptedException {
    return hasTime.getAsBoolean()
        && variants.run(original.test().compiling(command), original.source()).passes();
  }

  /** Returns whether this is a workaround, which an earlier try may have shown. */
  boolean tryTest(String description, String caveat, Breadth breadth, InterestingnessTest test)
      throws InterruptedException {
    if (original.workarounds().hasTried(description) || !hasTime.getAsBoolean()) {
      return original.workarounds().hasFound(description);
    }
    if (!variants.run(test, original.source()).passes()) {
      original.workarounds().markTried(description);
      return false;
    }
    List<String> words = test.command().orElseThrow().onOriginals();
    original
        .workarounds()
        .add(
            new Workaround(description, words, caveat, Optional.empty()),
            breadth,
            Optional.empty());
    return true;
  }

  boolean tryAdding(List<String> flags) throws InterruptedException {
    List<Flag> added = command().dialect().options().split(flags);
    String verb = added.stream().anyMatch(Targets::namesGpu) ? "Name your GPU, as in " : "Add ";
    boolean putsOff =
        !command().links() && added.stream().anyMatch(flag -> flag.is(Role.RELOCATABLE));
    return tryTest(
        verb + Markdown.cell(String.join(" ", flags)),
        putsOff
            ? "This leaves the symbol to a link for the device, which was not tried."
            : caveatOf(added).isEmpty() ? caveatOfNoOptimising() : caveatOf(added),
        Breadth.ONE_FLAG,
        original.test().compiling(adding(flags, added)));
  }

  /** A library must follow the objects that need it. */
  private Command adding(List<String> words, List<Flag> flags) {
    Command own = command();
    return flags.stream().noneMatch(flag -> flag.is(Role.LIBRARY))
        ? own.plus(words)
        : own.editing(step -> step.equals(own.last()) ? step.plus(words) : step);
  }

  /** What it costs to add or to drop these flags, if that is more than speed. */
  static String caveatOf(List<Flag> flags) {
    Predicate<Role> has = role -> flags.stream().anyMatch(flag -> flag.is(role));
    if (has.test(Role.OPENMP) || has.test(Role.OPENACC)) {
      return "This turns all those directives off, so their code runs in one thread on the host.";
    }
    return has.test(Role.MACRO)
        ? MAY_CHANGE_MEANING
        : has.test(Role.FLOATING_POINT) ? "This changes how floating-point code behaves." : "";
  }

  private String caveatOf(SourceChange.Cost cost) {
    return switch (cost) {
      case SPEED -> caveatOfNoOptimising();
      case MEANING -> MAY_CHANGE_MEANING;
      case DEVICE -> "That code then runs on the host, on the host's copy of its data.";
    };
  }

  /**
   * Code that is optimised less keeps its calls of the math library, which a compile alone accepts.
   */
  String caveatOfNoOptimising() {
    return !command().links() && ToolMessages.lacksMathFunction(original.test().signature())
        ? "This may only leave the math function to a link for the device, which was not tried."
        : "";
  }

  /** A changed header takes the place of the user's own by lying in the test's folder. */
  boolean tryChange(UsersFile file, SourceChange change) throws InterruptedException {
    // A change of the source could close a gap between two builds by making the reference worse.
    if (change.edit().isEmpty() || original.test().comparesBuilds()) {
      return false;
    }
    int line = file.lineOf(change.edit());
    String description = change.description() + " at " + Markdown.cell(file.name() + ":" + line);
    String text = file.after(change.edit());
    // Two kinds of change may come to the same text in other words.
    String hash = Hashing.sha256().hashString(text, ISO_8859_1).toString().substring(0, 8);
    if (original.workarounds().hasTried(hash) || !hasTime.getAsBoolean()) {
      return false;
    }
    InterestingnessTest test = original.test();
    VariantRunner.Trial trial;
    if (file.index() >= 0) {
      List<String> texts = new ArrayList<>(test.files().split(original.source().text()));
      texts.set(file.index(), text);
      trial = variants.run(test, Source.of(test.files().join(texts)));
    } else {
      Runner withHeader = request -> variants.runner().run(request.withFile(file.name(), text));
      trial = variants.on(withHeader).run(test.compiling(searchingHereFirst()), original.source());
    }
    original.workarounds().markTried(hash);
    if (!trial.passes()) {
      return false;
    }
    String name =
        SourceNames.withoutFolder(file.name()).replaceAll("[^\\w.-]", "_")
            + "-"
            + line
            + "-"
            + hash;
    Optional<String> patch = patchOf(file, text);
    original
        .workarounds()
        .add(
            new Workaround(
                description,
                List.of(),
                caveatOf(change.cost()),
                patch.map(any -> OutputFolder.WORKAROUNDS + "/" + name + ".patch")),
            change.edit().onlyDeletes()
                    && text.lines().count() < file.source().text().lines().count()
                ? Breadth.WHOLE_LINE
                : Breadth.ONE_PLACE,
            patch);
    return true;
  }

  private Command searchingHereFirst() {
    Command command = command();
    OptionTable options = command.dialect().options();
    List<Flag> here = options.split(List.of(options.spell(Role.INCLUDE_FOLDER) + "."));
    return command.editing(
        step ->
            Collections.disjoint(step.inputs(), command.sources())
                ? step
                : step.withFlags(ImmutableList.copyOf(Iterables.concat(here, step.flags()))));
  }

  /**
   * It is for {@code patch -p0} in the folder of the user's command. patch refuses a path that
   * leaves its folder, so for a file elsewhere it is for that file's own. Its first line says
   * which.
   */
  private Optional<String> patchOf(UsersFile file, String text) throws InterruptedException {
    Path typedIn = command().origin().folder().normalize();
    Path path = file.path().normalize();
    Path folder = path.startsWith(typedIn) ? typedIn : requireNonNull(path.getParent());
    String label = folder.relativize(path) + "\t";
    Step compare =
        Step.trusted(
            ShellWords.inShell(
                "diff -au --label \"$1\" --label \"$1\" before after >patch", label));
    Request request =
        new Request(
            Map.of("before", file.source().text(), "after", text),
            Map.of(),
            List.of(compare),
            Duration.ofMinutes(1),
            Optional.of("patch"));
    String heading =
        Text.encode(
            "Apply this with patch -p0 in " + folder.toString().replace('\n', ' ') + "\n\n");
    return variants.runner().run(request).file().filter(it -> !it.isEmpty()).map(heading::concat);
  }
}
