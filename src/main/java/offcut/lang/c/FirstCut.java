package offcut.lang.c;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.lang.api.PassOptions;
import offcut.lang.c.edit.Layout;
import offcut.lang.c.extract.FunctionExtractor;
import offcut.lang.c.include.IncludeInliner;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.rewrite.LiftLambda;
import offcut.lang.c.slice.Slicer;
import offcut.search.Search;
import offcut.toolchain.Compiler;
import offcut.toolchain.family.EmittedFunction;
import offcut.toolchain.message.FaultClues;

/**
 * The first cut of a program that fails to compile, which removes most of it in one step. The
 * boldest ways come first, since their candidates are the cheapest to test.
 */
record FirstCut(Search search, PassOptions options, FaultClues clues) {
  /**
   * Returns whether the best source is now a cut of this program. A test script has no compiler.
   */
  boolean run(Program program, Optional<Compiler> compiler) throws InterruptedException {
    // Without line markers headers lose their status, and warnings in them may become errors.
    Edit heading = program.source().hasLibrary() ? Layout.asSystemHeader() : Edit.NONE;
    boolean links = program.constraints().links();
    boolean extracts =
        options.selects(FunctionExtractor.PASS) && FunctionExtractor.isWorthwhile(program);
    if (extracts && new FunctionExtractor(program, clues).tryOwnCode(search)) {
      return true;
    }
    // A link must keep the body of all that is called.
    if (!Slicer.isLarge(program) || links) {
      return false;
    }
    boolean isSliced =
        options.selects(Slicer.PASS)
            && (sliceWithoutDispatch(program, heading)
                || slice(program, heading)
                || (compiler.isEmpty() && !heading.isEmpty() && slice(program, Edit.NONE)));
    if (!extracts || compiler.isEmpty()) {
      return isSliced;
    }
    // The fault is in a header, or needs the true types. The slice is much cheaper to ask about.
    Program rest =
        isSliced
            ? new Program(
                search.best().apply(Layout.asMainFile(search.best())), program.constraints())
            : program;
    List<EmittedFunction> emitted = compiler.get().emittedFunctions(rest.source().apply(heading));
    return new FunctionExtractor(rest, clues).tryEmitted(emitted, search) || isSliced;
  }

  /** Gives the part of a link that fails a {@code main}, so that a fixed compiler could link it. */
  static void addMain(Search search) throws InterruptedException {
    Source source = search.best();
    if (!Pattern.compile("\\bmain\\s*\\(").matcher(source.text()).find()) {
      search.tryCandidate(
          IncludeInliner.STAGE,
          source.apply(Edit.insert(source.text().length(), "\n" + FunctionExtractor.MAIN)));
    }
  }

  /**
   * Without the calls between the user's lambdas and the device, a slice needs far fewer bodies.
   */
  private boolean sliceWithoutDispatch(Program program, Edit heading) throws InterruptedException {
    Edit lifts =
        options.selects(LiftLambda.NAME)
            ? Edit.all(new LiftLambda().edits(program.ownCode()))
            : Edit.NONE;
    return !lifts.isEmpty()
        && slice(new Program(program.source().apply(lifts), program.constraints()), heading);
  }

  private boolean slice(Program program, Edit heading) throws InterruptedException {
    return new Slicer(search, candidate -> true, Slicer.PASS).cutBodies(program, heading);
  }
}
