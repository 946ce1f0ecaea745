package offcut.lang.llvm;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Progress;
import offcut.core.Size;
import offcut.exec.Runner;
import offcut.lang.api.Constraints;
import offcut.lang.api.Language;
import offcut.lang.api.PassOptions;
import offcut.lang.api.Reducer;

/** LLVM IR, as text or as bitcode. */
public final class IrLanguage implements Language {
  private static final Pattern TOKEN =
      Pattern.compile("(;[^\\n]*+)|\"[^\"\\n]*+\"|[%@!#]?[-\\w.$]++|\\S");

  @Override
  public boolean reads(String fileType) {
    return fileType.matches("(?i)ll|bc|ir");
  }

  @Override
  public Size size(String text) {
    List<String> tokens =
        TOKEN
            .matcher(text)
            .results()
            .filter(token -> token.group(1) == null || IrReducer.isBitcode(text))
            .map(MatchResult::group)
            .toList();
    return new Size(tokens.size(), tokens.stream().mapToInt(String::length).sum(), 0);
  }

  @Override
  public Reducer newReducer(PassOptions options, Runner runner, Progress progress) {
    return new IrReducer(options, progress);
  }

  @Override
  public String fence(Constraints constraints) {
    return "llvm";
  }

  @Override
  public String lineComment() {
    return ";";
  }
}
