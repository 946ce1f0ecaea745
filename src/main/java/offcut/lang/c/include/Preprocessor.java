package offcut.lang.c.include;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.lang.c.syntax.LineMarkers;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.ForcedIncludes;

/**
 * Puts the headers into the sources of a command, with the user's own compiler.
 *
 * <p>An offload compile reads each source several times, for the host and for each device, with
 * other macros each time. Each such reading is a view.
 */
public final class Preprocessor {
  private static final String OUTPUT = "offcut-preprocessed";
  private static final Pattern INCLUDE = Pattern.compile("#[ \\t]*include");
  private static final Pattern DEVICE = Pattern.compile("-f(cuda|openmp|sycl)-is-(target-)?device");
  private static final Pattern ACTION =
      Pattern.compile(
          "-[cS]|-fsyntax-only|-emit-(obj|llvm|llvm-bc)|-ptx|-cubin|-dc|-dlink|-o[^=]+");

  /** nvcc refuses these beside {@code -E}. */
  private static final Pattern DEPENDENCIES = Pattern.compile("-MM?D|-MP|-M[FTQ].*");

  private static final Set<String> FILE_FLAGS =
      Set.of("-o", "-fopenmp-host-ir-file-path", "-fcuda-include-gpubinary");

  /** One source, with the command that preprocesses it in each view. */
  private record Unit(Compiler compiler, List<List<String>> views, Source source) {
    Optional<String> preprocess(List<String> view, Source text) throws InterruptedException {
      Observation observed = compiler.run(view, text, Optional.of(OUTPUT));
      return observed.file().filter(output -> observed.succeeded());
    }

    List<String> inEachView(Source text) throws InterruptedException {
      List<String> outputs = new ArrayList<>();
      for (List<String> view : views) {
        preprocess(view, text).ifPresent(outputs::add);
      }
      return outputs;
    }
  }

  private final Compiler compiler;
  private final Source original;
  private final Bundle bundle;
  private final List<String> texts;
  private final Map<Integer, Optional<Source>> byView = new HashMap<>();
  private final List<Unit> units = new ArrayList<>();

  /** What the command includes by itself goes before each source. */
  public Preprocessor(Compiler compiler, Source original) {
    this.compiler = compiler;
    this.original = original;
    String forced = ForcedIncludes.lines(compiler.command());
    bundle = Bundle.of(compiler.command().sources());
    texts = new ArrayList<>(bundle.split(original.text()));
    texts.replaceAll(text -> forced.isEmpty() ? text : forced + Text.withoutByteOrderMark(text));
  }

  public boolean isFor(Compiler other, Source source) {
    return compiler.equals(other) && original.equals(source);
  }

  public boolean hasIncludes() {
    return texts.stream().anyMatch(INCLUDE.asPredicate());
  }

  boolean isOfOneSource() {
    return texts.size() == 1;
  }

  int views() throws InterruptedException {
    return units().stream().mapToInt(unit -> unit.views.size()).max().orElse(0);
  }

  /** Fully preprocessed. The first view is the host's, if there is one. */
  public Optional<Source> inView(int index) throws InterruptedException {
    if (!byView.containsKey(index)) {
      byView.put(index, expand(index, List.of(), UnaryOperator.identity()));
    }
    return byView.getOrDefault(index, Optional.empty());
  }

  /**
   * With all macros as they were. The compiler may have fixed each {@code #if} as the host has it.
   */
  Optional<Source> ofIncludesOnly() throws InterruptedException {
    return expand(0, List.of(compiler.family().includesOnlyFlag()), UnaryOperator.identity());
  }

  /** With the conditions as they were too, and the headers that this view includes. */
  Optional<Source> withConditions(int view) throws InterruptedException {
    List<String> flags = List.of(compiler.family().includesOnlyFlag());
    return expand(view, flags, RewrittenIncludes::withConditions);
  }

  /** With the system's headers left as includes. */
  Optional<Source> ofOwnHeaders() throws InterruptedException {
    List<String> pasted = new ArrayList<>();
    for (Unit unit : units()) {
      OwnHeaders headers = new OwnHeaders(unit.inEachView(unit.source));
      pasted.add(headers.pasteInto(unit.source.text(), unit.compiler.command().source()));
    }
    return Optional.of(LineMarkers.read(bundle.join(pasted)));
  }

  /** What each view that succeeds makes of another text for the first source. */
  List<String> inEachView(Source text) throws InterruptedException {
    return units().get(0).inEachView(text);
  }

  private Optional<Source> expand(int view, List<String> flags, UnaryOperator<String> mend)
      throws InterruptedException {
    List<String> made = new ArrayList<>();
    for (Unit unit : units()) {
      List<String> job = new ArrayList<>(unit.views.get(Math.min(view, unit.views.size() - 1)));
      job.addAll(flags);
      unit.preprocess(job, unit.source)
          .map(LineMarkers::withoutPreamble)
          .map(mend)
          .ifPresent(made::add);
    }
    boolean isWhole = made.size() == texts.size();
    return isWhole ? Optional.of(LineMarkers.read(bundle.join(made))) : Optional.empty();
  }

  private List<Unit> units() throws InterruptedException {
    for (int i = units.size(); i < texts.size(); i++) {
      Command one = ForcedIncludes.without(compiler.command()).only(i);
      List<List<String>> views = viewsOf(compiler.family().withSourceFolders(one));
      units.add(new Unit(compiler.running(one), views, Source.of(texts.get(i))));
    }
    return units;
  }

  /** Only clang's driver shows a job for each view. Other drivers are run themselves. */
  private List<List<String>> viewsOf(Command command) throws InterruptedException {
    List<List<String>> jobs = new ArrayList<>(compiler.jobs(command));
    jobs.removeIf(
        job -> !job.contains("-cc1") || !job.get(job.size() - 1).equals(command.fileName()));
    jobs.sort(comparing(job -> job.stream().anyMatch(DEVICE.asMatchPredicate())));
    List<List<String>> views =
        jobs.isEmpty() ? List.of(command.without(DEPENDENCIES).arguments()) : jobs;
    return views.stream().map(Preprocessor::preprocessOnly).toList();
  }

  private static List<String> preprocessOnly(List<String> job) {
    List<String> kept = new ArrayList<>();
    for (int i = 0; i < job.size(); i++) {
      boolean namesFile =
          FILE_FLAGS.contains(job.get(i)) || (i > 0 && FILE_FLAGS.contains(job.get(i - 1)));
      if (!namesFile && !ACTION.matcher(job.get(i)).matches()) {
        kept.add(job.get(i));
      }
    }
    kept.addAll(List.of("-E", "-o", OUTPUT));
    return kept;
  }
}
