package offcut.lang.fortran.isolate;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.store.InputLimits;
import offcut.store.SourceFiles;
import offcut.toolchain.Compiler;
import offcut.toolchain.NearbySources;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.job.View;

/** Resolves a source's conditionals, and brings what it includes into its text. */
public record FortranInliner(Compiler compiler, SourceForm form) {
  private static final Pattern PREPROCESSOR =
      Pattern.compile("(?dm)^[ \\t]*#[ \\t]*(?!pragma offcut)\\w");

  private static final Pattern INCLUDE = Pattern.compile("(?i)include\\s*['\"]");
  private static final int MOST_ROUNDS = 1000;

  /** The text as the compiler reads it: all the steps below, in their order. */
  public Source resolved(String text) throws InterruptedException {
    return withConditionalLines(withIncludes(Source.of(preprocessed(text))));
  }

  /** The text with its {@code #} lines resolved, by the user's compiler with the user's macros. */
  public String preprocessed(String text) throws InterruptedException {
    if (!PREPROCESSOR.matcher(text).find()) {
      return text;
    }
    Command first = compiler.command().withSourceFolders().only(0).lead();
    Command command = UsualFlags.preprocessingFortran(first, View.PREPROCESSED);
    Observation observed =
        compiler.run(command.arguments(), Source.of(text), Optional.of(View.PREPROCESSED));
    return observed.file().filter(output -> observed.succeeded()).orElse(text);
  }

  /** Under OpenMP, a line that starts with {@code !$} and a blank is code like any other. */
  public Source withConditionalLines(Source source) {
    if (!compiler.command().has(Role.OPENMP)) {
      return source;
    }
    String sentinel =
        !form.isFixed() ? "(?dm)^([ \\t]*)!\\$(?=[ \\t&])" : "(?dim)^()[!c*]\\$(?=[ \\t\\d])";
    return Source.of(source.text().replaceAll(sentinel, "$1  "));
  }

  public Source withIncludes(Source source) {
    Source pasted = source;
    for (int round = 0; round < MOST_ROUNDS && INCLUDE.matcher(pasted.text()).find(); round++) {
      FortranFile file = new FortranFile(pasted, form);
      Edit edit =
          Edit.all(
              file.mentioning("include").stream()
                  .filter(
                      line -> line.tokens().size() == 2 && line.word(1).matches("(?s)(['\"]).+\\1"))
                  .flatMap(
                      line ->
                          find(Text.decode(line.tokens().get(1).replaceAll("^.|.$", "")))
                              .map(
                                  path ->
                                      Edit.replace(
                                          line,
                                          "\n"
                                              + Text.withoutByteOrderMark(SourceFiles.read(path))
                                              + "\n"))
                              .stream()));
      if (edit.isEmpty()) {
        break;
      }
      pasted = pasted.verbatim().apply(edit);
      InputLimits.requireSize("The source with its includes", pasted.text().length());
    }
    return pasted;
  }

  private Optional<Path> find(String name) {
    Command command = compiler.command();
    return name.contains("\0")
        ? Optional.empty()
        : Stream.concat(
                command.origin().sources().stream().map(source -> source.resolveSibling(name)),
                NearbySources.searched(command).map(folder -> folder.resolve(name)))
            .filter(file -> Files.isRegularFile(file) && !SourceNames.isOfTheSystem(file))
            .findFirst();
  }
}
