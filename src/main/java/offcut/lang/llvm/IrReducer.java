package offcut.lang.llvm;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.core.OffcutException;
import offcut.core.Progress;
import offcut.core.Proposal;
import offcut.core.Source;
import offcut.core.Span;
import offcut.exec.Executables;
import offcut.lang.api.Confirmed;
import offcut.lang.api.Constraints;
import offcut.lang.api.PassOptions;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.search.Plan;
import offcut.search.Search;
import offcut.toolchain.Compiler;

/**
 * Has {@code llvm-reduce} make the candidates, and then deletes the lines and words that it leaves.
 */
final class IrReducer implements Reducer {
  /** LLVM numbers a block that has lost its label, but a reader needs the label. */
  private static final Pattern LINE = Pattern.compile("(?dm)^(?!\\d+:).+\\n?");

  private static final Pattern BLOCK = Pattern.compile("(?dm)^\\d+:.*\\n(?: .*\\n)*+");

  /** A word, or an item of a list with the comma before it. */
  private static final Pattern WORD =
      Pattern.compile(
          "(?dm), [^,()\\n]+(?=[,)]|$)| (?:\"[^\"\\n]*\"(?:=\"[^\"\\n]*\")?|#\\d+|[a-z_]+(?:\\([^()]*\\))?)(?=[ ,)\\n])");

  private static final Pattern FUNCTION =
      Pattern.compile("(?dms)^define [^@\\n]*(@[^\\n]*\\{\\n)(.*?)^}");

  /**
   * An instruction with a result, whose type is that of a conversion, or else the first that it
   * names.
   */
  private static final Pattern INSTRUCTION =
      Pattern.compile(
          "(?dm)^ +%\\S+ = ((?:.* to (?=\\S+$)|.*? )(<[^>]*>|half|bfloat|float|double|fp128|i\\d+|ptr)(?: .*)?)$");

  private static final int MOST_POLISHED_TOKENS = 2000;

  private final PassOptions options;
  private final Progress progress;
  private Optional<Compiler> failing = Optional.empty();

  IrReducer(PassOptions options, Progress progress) {
    this.options = options;
    this.progress = progress;
  }

  static boolean isBitcode(String text) {
    return text.startsWith("BC\u00c0\u00de") || text.startsWith("\u00de\u00c0\u0017\u000b");
  }

  @Override
  public void prepareFor(Compiler compiler) {
    failing = Optional.of(compiler);
  }

  /** LLVM's tools tell text from bitcode by its content, so the file's name need not change. */
  @Override
  public InterestingnessTest isolate(Confirmed failure, Search search) throws InterruptedException {
    Compiler compiler = failure.compiler();
    if (isBitcode(search.best().text())) {
      String tool =
          compiler
              .bench(search.best())
              .tool("llvm-dis")
              .orElseThrow(
                  () -> OffcutException.badInput("To read bitcode, " + install("llvm-dis")));
      Optional<String> text =
          compiler
              .run(
                  List.of(tool, compiler.command().fileName(), "-o", "offcut-text"),
                  search.best(),
                  Optional.of("offcut-text"))
              .file();
      if (text.isEmpty() || !search.tryCandidate("isolate", Source.of(text.get())).reproduces()) {
        throw OffcutException.nothingToReduce(
            "The failure goes away when the bitcode is written as text, which is what offcut reduces.");
      }
    }
    return failure.test();
  }

  private static String install(String tool) {
    return "install the "
        + tool
        + " of your compiler's version: on Debian the package llvm-N, and on conda-forge llvm-tools.";
  }

  @Override
  public void reduce(Search search, Constraints constraints) throws InterruptedException {
    Optional<String> tool =
        failing.isPresent()
            ? failing.get().bench(search.best()).tool("llvm-reduce")
            : Executables.findAnyVersion("llvm-reduce").map(Path::toString);
    if (tool.isEmpty()) {
      progress.note(
          "Without llvm-reduce, only lines and words are deleted. For a smaller result, "
              + install("llvm-reduce"));
    } else {
      progress.stage("llvm-reduce");
      new LlvmReduce(tool.get(), search).run();
    }
    if (!options.selects(POLISH)) {
      return;
    }
    progress.stage("reducing");
    search.result().editVerbatim();
    do {
      search.minimise(IrReducer::keepingOneInstruction);
      search.minimise(source -> deleting("delete-lines", BLOCK, source));
      search.minimise(source -> deleting("delete-lines", LINE, source));
      search.minimise(
          source ->
              search.size().tokens() > MOST_POLISHED_TOKENS
                  ? Plan.NOTHING
                  : deleting("delete-tokens", WORD, source));
    } while (search.forgetOldFailures());
    format(search, constraints);
  }

  @Override
  public void format(Search search, Constraints constraints) throws InterruptedException {
    String text =
        search
            .best()
            .text()
            .replace("\r\n", "\n")
            .replaceAll("(?dm)^([^\";\\n]*?)[ \\t]*;.*$", "$1")
            .replaceAll("\\n{3,}", "\n\n");
    search.tryCandidate("format", Source.of(text.strip() + "\n"));
  }

  /** llvm-reduce keeps a value alive by what is left of its uses, where to return it is shorter. */
  private static Plan keepingOneInstruction(Source source) {
    List<Proposal> proposals = new ArrayList<>();
    for (MatchResult function : FUNCTION.matcher(source.text()).results().toList()) {
      INSTRUCTION
          .matcher(function.group(2))
          .results()
          .limit(MOST_POLISHED_TOKENS)
          .forEach(
              it -> {
                String text =
                    "define "
                        + it.group(2)
                        + " "
                        + function.group(1)
                        + "  %result = "
                        + it.group(1)
                        + "\n  ret "
                        + it.group(2)
                        + " %result\n}";
                proposals.add(
                    new Proposal(
                        "keep-instruction",
                        Edit.replace(Span.of(function.start(), function.end()), text),
                        function.group().length(),
                        0.3));
              });
    }
    return new Plan(proposals, candidate -> true);
  }

  private static Plan deleting(String pass, Pattern piece, Source source) {
    return new Plan(
        piece
            .matcher(source.text())
            .results()
            .map(
                found ->
                    new Proposal(
                        pass, Edit.delete(found.start(), found.end()), found.group().length(), 0.2))
            .toList(),
        candidate -> true);
  }
}
