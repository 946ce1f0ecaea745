package offcut.lang;

import com.google.common.collect.Maps;
import java.util.List;
import offcut.core.Progress;
import offcut.core.Size;
import offcut.exec.Runner;
import offcut.lang.api.Constraints;
import offcut.lang.api.Language;
import offcut.lang.api.PassOptions;
import offcut.lang.api.Reducer;

/**
 * The sources of one command in several languages, such as Fortran and C, or Fortran in both its
 * forms.
 *
 * @param measuring counts the tokens of all of them, since a run has one measure
 * @param languages that of each source, in the command's order
 */
record MixedLanguage(Language measuring, List<Language> languages) implements Language {
  @Override
  public boolean reads(String fileType) {
    return false;
  }

  @Override
  public Size size(String text) {
    return measuring.size(text);
  }

  @Override
  public Reducer newReducer(PassOptions options, Runner runner, Progress progress) {
    // The ways to expand headers build tests of their own, which would lack the other languages'
    // files.
    PassOptions keeping =
        new PassOptions(options.skipped(), options.thorough(), options.renameAll(), true);
    return new MixedReducer(
        languages, Maps.toMap(languages, one -> one.newReducer(keeping, runner, progress)));
  }

  @Override
  public String fence(Constraints constraints) {
    return "text";
  }
}
