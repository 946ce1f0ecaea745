package offcut.lang.c;

import offcut.core.Edit;
import offcut.lang.api.PassOptions;
import offcut.lang.c.edit.Layout;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.rewrite.LiftLambda;
import offcut.lang.c.slice.Slicer;
import offcut.search.Search;

/**
 * The first slice of a program that fails to compile, which removes most of its headers in one
 * step.
 *
 * @param mostTokens no larger slice is tried
 */
record FirstSlice(Search search, PassOptions options, int mostTokens) {
  /**
   * Returns whether the best source is now a slice of this program.
   *
   * @param isOfScript whether a test script decides, which may not accept a line marker
   */
  boolean run(Program program, boolean isOfScript) throws InterruptedException {
    // Without line markers headers lose their status, and warnings in them may become errors.
    Edit heading = program.source().hasLibrary() ? Layout.asSystemHeader() : Edit.NONE;
    if (!Slicer.isLarge(program) || !options.selects(Slicer.PASS)) {
      return false;
    }
    if (program.constraints().links()) {
      // A link must keep the body of all that is called.
      return slicer().cutUnused(program, heading);
    }
    return sliceWithoutDispatch(program, heading)
        || slice(program, heading)
        || (isOfScript && !heading.isEmpty() && slice(program, Edit.NONE));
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
    return slicer().cutBodies(program, heading);
  }

  private Slicer slicer() {
    return new Slicer(
        search,
        candidate ->
            mostTokens == Integer.MAX_VALUE
                || search.tester().size(candidate).tokens() <= mostTokens,
        Slicer.PASS);
  }
}
