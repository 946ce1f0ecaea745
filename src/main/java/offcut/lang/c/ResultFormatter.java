package offcut.lang.c;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.lang.api.Constraints;
import offcut.lang.c.edit.Layout;
import offcut.lang.c.edit.Renaming;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.rewrite.RepairReturnTypes;
import offcut.search.Search;

/**
 * Makes the result readable. New names and layout are tested like any other edit.
 *
 * @param attributesWithMacros those that the compiler's own macros, such as {@code __global__},
 *     stand for
 */
record ResultFormatter(
    Search search,
    Constraints constraints,
    boolean renameAll,
    List<String> attributesWithMacros,
    Runner runner) {
  private static final String FILE = "formatted.cpp";
  private static final String STYLE = "--style={BasedOnStyle: LLVM, SortIncludes: false}";

  void run() throws InterruptedException {
    if (constraints.compiles()) {
      tryEdit("mend", search.best(), RepairReturnTypes.voidWithoutReturn(program()));
    }
    // Only now, since a compiler is stricter with the main file.
    tryEdit("layout", search.best(), Layout.asMainFile(search.best()));
    dropLineMarkers();
    restoreMacros();
    rename();
    tryEdit("format", search.best(), Layout.readable(program()));

    Optional<Source> formatted =
        constraints.compiles() ? byClangFormat(search.best(), runner) : Optional.empty();
    if (formatted.isPresent()) {
      search.tryCandidate("format", formatted.get());
    }
  }

  /** Nothing if no version of it is installed. */
  static Optional<Source> byClangFormat(Source source, Runner runner) throws InterruptedException {
    Optional<Path> clangFormat = Executables.findAnyVersion("clang-format");
    if (clangFormat.isEmpty()) {
      return Optional.empty();
    }
    Step step = Step.trusted(List.of(clangFormat.get().toString(), STYLE, "-i", FILE));
    Observation observed =
        runner.run(new Request(FILE, source, List.of(step), Duration.ofMinutes(1)).wanting(FILE));
    return observed.file().filter(text -> observed.succeeded()).map(Source::of);
  }

  /**
   * A source keeps its line markers for as long as it needs one, as a module's global fragment does
   * under GCC.
   */
  private void dropLineMarkers() throws InterruptedException {
    if (Layout.asMainFile(search.best()).isEmpty()
        && search.best().text().matches("(?sm).*^# \\d+ \".*")) {
      tryEdit("layout", search.best(), Layout.plain(search.best()));
    }
  }

  private void restoreMacros() throws InterruptedException {
    // Each macro stands for one attribute, so those that a pass has joined are parted again.
    String text =
        attributesWithMacros.isEmpty()
            ? search.best().text()
            : search
                .best()
                .text()
                .replaceAll(
                    "__attribute__\\s*\\(\\(\\s*(host|device)\\s*,\\s*(host|device)\\s*\\)\\)",
                    "__$1__ __$2__ ");
    for (String name : attributesWithMacros) {
      text =
          text.replaceAll(
              "__attribute__\\s*\\(\\(\\s*" + name + "\\s*(\\([^()]*\\))?\\s*\\)\\)",
              "__" + name + "__$1 ");
    }
    if (!text.equals(search.best().text())) {
      search.tryCandidate("format", Source.of(text));
    }
  }

  /** All names at once, or one at a time if the failure depends on some of them. */
  private void rename() throws InterruptedException {
    Source base = search.best();
    List<Edit> edits = Renaming.edits(program(), renameAll);
    if (!tryEdit("rename", base, Edit.all(edits.stream()))) {
      Edit accepted = Edit.NONE;
      for (Edit edit : edits) {
        accepted = tryEdit("rename", base, accepted.and(edit)) ? accepted.and(edit) : accepted;
      }
    }
  }

  private Program program() {
    return new Program(search.best(), constraints);
  }

  private boolean tryEdit(String stage, Source base, Edit edit) throws InterruptedException {
    return search.tryCandidate(stage, base.apply(edit)).reproduces();
  }
}
