package offcut.lang.c.include;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.lang.c.types.Facts;
import offcut.lang.marker.LineMarkers;
import offcut.toolchain.Compiler;
import offcut.toolchain.UsersFiles;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.ForcedIncludes;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.job.DeviceCode;
import offcut.toolchain.job.View;

/**
 * Puts the headers into the sources of a command, with the user's own compiler.
 *
 * <p>An offload compile reads each source several times, for the host and for each device, with
 * other macros each time. Each such reading is a view.
 */
public final class Preprocessor {

  private static final Pattern INCLUDE = Pattern.compile("#[ \\t]*include");
  private static final Pattern MACRO_OR_CONDITION =
      Pattern.compile("(?m)^[ \\t]*#[ \\t]*(define|if)");

  /** One source, and its views. */
  private record Unit(Compiler compiler, List<View> views, Source source) {
    View view(int index) {
      return views.get(Math.min(index, views.size() - 1));
    }

    Optional<String> preprocess(View view, List<String> flags, Source text)
        throws InterruptedException {
      List<String> job = view.preprocessing(View.PREPROCESSED, flags);
      Observation observed = compiler.run(job, text, Optional.of(View.PREPROCESSED));
      return observed.file().filter(output -> observed.succeeded());
    }

    List<String> inEachView(Source text) throws InterruptedException {
      List<String> outputs = new ArrayList<>();
      for (View view : views) {
        preprocess(view, List.of(), text).ifPresent(outputs::add);
      }
      return outputs;
    }
  }

  private final Compiler compiler;
  private final Source original;
  private final UsersFiles files;
  private final Bundle bundle;
  private final List<String> texts;
  private final Map<Integer, Optional<Source>> byView = new HashMap<>();
  private final List<Unit> units = new ArrayList<>();

  /** What the command includes by itself goes before each source. */
  public Preprocessor(Compiler compiler, Source original) {
    this.compiler = compiler;
    this.original = original;
    String forced = ForcedIncludes.lines(compiler.command());
    files = new UsersFiles(compiler.command());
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

  /** Whether the preprocessor would change more than the layout. */
  public boolean hasDirectives() {
    return hasIncludes() || texts.stream().anyMatch(MACRO_OR_CONDITION.asPredicate());
  }

  public UsersFiles files() {
    return files;
  }

  private Unit firstWithText() throws InterruptedException {
    return units().get(Math.max(0, Iterables.indexOf(texts, text -> !text.isEmpty())));
  }

  /**
   * The views in the order in which to look for a fault. The device's text of a kernel differs from
   * the host's, while OpenMP's two jobs must see the same regions.
   */
  public List<Integer> viewsToCut() throws InterruptedException {
    int device = Iterables.indexOf(firstWithText().views, View::isDevice);
    return device <= 0
        ? List.of(0)
        : Targets.model(compiler.command()).equals(Optional.of("OpenMP"))
            ? List.of(0, device)
            : List.of(device, 0);
  }

  /** The front end that has this view, to ask it for types. */
  public Facts.FrontEnd frontEnd(int index) throws InterruptedException {
    Facts.Check check =
        (header, source) -> {
          StringBuilder warnings = new StringBuilder();
          List<String> parts = bundle.split(source.text());
          for (int i = 0; i < parts.size(); i++) {
            Unit unit = units().get(i);
            warnings.append(
                parts.get(i).isEmpty()
                    ? ""
                    : unit.compiler.warnings(unit.view(index), Source.of(header + parts.get(i))));
          }
          return warnings.toString();
        };
    return new Facts.FrontEnd(check, firstWithText().view(index).isOfClang());
  }

  /**
   * What compiles for the device the first source that uses a missing symbol, or else the first
   * that has any text. Any thread may call it.
   */
  public Callable<DeviceCode> deviceCompile(Optional<String> symbol) throws InterruptedException {
    List<Unit> all = units().stream().filter(unit -> !unit.source.text().isEmpty()).toList();
    return () -> {
      for (Unit unit : all) {
        DeviceCode code = unit.compiler.deviceCode(unit.source);
        if (symbol.isEmpty() || !code.stackOfUse(symbol.get()).isEmpty()) {
          return code;
        }
      }
      return DeviceCode.NONE;
    };
  }

  /** The forms of the user's code, as a view has it, after the library's includes. */
  public List<Source> ownCodeAfterIncludes(int view) throws InterruptedException {
    return expand(view, View.SHOWING_DIRECTIVES, UnaryOperator.identity())
        .map(text -> new OwnCodeAlone(text).forms())
        .orElse(List.of());
  }

  public boolean isOfOneSource() {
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
    return expand(
        0, List.of(compiler.family().driver().includesOnlyFlag()), UnaryOperator.identity());
  }

  /** With the conditions as they were too, and the headers that this view includes. */
  Optional<Source> withConditions(int view) throws InterruptedException {
    List<String> flags = List.of(compiler.family().driver().includesOnlyFlag());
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

  /** The first source in the host's view, with each include and each macro's definition. */
  Optional<String> showingDirectives() throws InterruptedException {
    Unit unit = units().get(0);
    return unit.preprocess(unit.view(0), View.SHOWING_DIRECTIVES, unit.source);
  }

  /**
   * The first source with line markers, and with the headers that this output of its preprocessor
   * shows, but for those of a large library.
   */
  String withOwnHeadersMarked(String preprocessed) {
    return new OwnHeaders(List.of(preprocessed))
        .marking(files::ownAmong)
        .pasteInto(Text.withoutByteOrderMark(texts.get(0)), compiler.command().source());
  }

  /** What each view that succeeds makes of another text for the first source. */
  List<String> inEachView(Source text) throws InterruptedException {
    return units().get(0).inEachView(text);
  }

  private Optional<Source> expand(int view, List<String> flags, UnaryOperator<String> repair)
      throws InterruptedException {
    List<String> made = new ArrayList<>();
    for (Unit unit : units()) {
      if (unit.source.text().isEmpty()) {
        made.add("");
        continue;
      }
      unit.preprocess(unit.view(view), flags, unit.source)
          .map(LineMarkers::withoutPreamble)
          .map(repair)
          .ifPresent(made::add);
    }
    boolean isWhole = made.size() == texts.size();
    return isWhole
        ? Optional.of(LineMarkers.read(bundle.join(made), files::ownAmong))
        : Optional.empty();
  }

  private List<Unit> units() throws InterruptedException {
    for (int i = units.size(); i < texts.size(); i++) {
      Command one = compiler.command().without(Role.FORCED_INCLUDE).only(i);
      List<View> views = compiler.views(one.withSourceFolders());
      units.add(new Unit(compiler.running(one), views, Source.of(texts.get(i))));
    }
    return units;
  }
}
