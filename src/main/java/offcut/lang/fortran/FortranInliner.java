package offcut.lang.fortran;

import com.google.common.base.Ascii;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;
import offcut.store.InputLimits;
import offcut.store.SourceFiles;
import offcut.toolchain.Compiler;
import offcut.toolchain.NearbySources;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.job.View;

/** Brings what a source includes, and the sources of the modules that it uses, into its text. */
record FortranInliner(Compiler compiler, SourceForm form) {
  private static final Pattern PREPROCESSOR =
      Pattern.compile("(?m)^[ \\t]*#[ \\t]*(?!pragma offcut)\\w");

  private static final int MOST_ROUNDS = 1000;

  /** The text with its {@code #} lines resolved, by the user's compiler with the user's macros. */
  String preprocessed(String text) throws InterruptedException {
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
  Source withConditionalLines(Source source) {
    if (!compiler.command().has(Role.OPENMP)) {
      return source;
    }
    String sentinel =
        form == SourceForm.FREE ? "(?m)^([ \\t]*)!\\$(?=[ \\t&])" : "(?im)^()[!c*]\\$(?=[ \\t\\d])";
    return Source.of(source.text().replaceAll(sentinel, "$1  "));
  }

  Source withIncludes(Source source) {
    Source pasted = source;
    for (int round = 0; round < MOST_ROUNDS; round++) {
      FortranFile file = new FortranFile(pasted, form);
      Edit edit =
          Edit.all(
              file.mentioning("include").stream()
                  .filter(line -> line.tokens().size() == 2 && line.word(1).matches("(['\"]).+\\1"))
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

  /** Each module comes before its users, in this file's source form. */
  Source withModules(Source source) throws InterruptedException {
    FortranFile file = new FortranFile(source, form);
    Set<String> missing = FortranValidity.of(file).missingModules();
    if (missing.isEmpty()) {
      return source;
    }
    Map<String, Path> sources = new HashMap<>();

    for (Path path :
        NearbySources.of(
            compiler.command(),
            name -> SourceNames.isFortran(name) && !name.startsWith("reduced"))) {
      NearbySources.FORTRAN_MODULE
          .matcher(Text.withoutByteOrderMark(SourceFiles.read(path)))
          .results()
          .forEach(found -> sources.putIfAbsent(Ascii.toLowerCase(found.group(1)), path));
    }
    file.top().forEach(unit -> sources.remove(unit.name()));
    StringBuilder before = new StringBuilder();
    for (String name : missing) {
      paste(name, sources, file, before);
    }
    return Source.of(before + Text.withoutByteOrderMark(source.text()));
  }

  private void paste(String name, Map<String, Path> sources, FortranFile target, StringBuilder out)
      throws InterruptedException {
    Path path = sources.remove(name);
    if (path == null) {
      return;
    }
    SourceForm own =
        SourceNames.isFixedForm(SourceNames.extensionOf(path.toString()))
            ? SourceForm.FIXED
            : SourceForm.FREE;
    String text = SourceFiles.read(path);
    FortranFile file =
        new FortranFile(
            new FortranInliner(compiler, own)
                .withIncludes(Source.of(own == form ? preprocessed(text) : text)),
            own);
    List<Statement> statements =
        file.top().stream()
            .filter(unit -> unit.isUnit() && !unit.isProcedure() && unit.name().equals(name))
            .flatMap(Construct::statements)
            .toList();
    for (String needed : statements.stream().flatMap(Statement::neededUnits).toList()) {
      paste(needed, sources, target, out);
    }
    statements.forEach(
        statement -> out.append(target.render(statement.tokens(), file.depthOf(statement))));
  }
}
