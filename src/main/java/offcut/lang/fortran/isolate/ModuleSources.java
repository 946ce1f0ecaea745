package offcut.lang.fortran.isolate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.exec.Folders;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Layout;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.search.Cancellation;
import offcut.store.SourceFiles;
import offcut.toolchain.Compiler;
import offcut.toolchain.NearbySources;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.UsualFlags;

/** Finds the sources of the modules that a command reads in compiled form, and reads them. */
final class ModuleSources {
  private final Compiler compiler;
  private final SourceForm form;
  private final Map<String, Path> paths = new HashMap<>();
  private final Map<Path, FortranFile> files = new ConcurrentHashMap<>();

  /** The form is that of the command's own sources. */
  ModuleSources(Compiler compiler, SourceForm form) {
    this.compiler = compiler;
    this.form = form;
    Command command = compiler.command();
    List<Path> sources =
        NearbySources.of(
            command, name -> SourceNames.isFortran(name) && !name.startsWith("reduced"));
    // The module files of flang are Fortran, with an interface for each procedure.
    Stream<Path> compiled =
        NearbySources.searched(command.withSourceFolders())
            .flatMap(
                folder ->
                    Folders.namesIn(folder).stream()
                        .filter(it -> it.endsWith(".mod"))
                        .map(folder::resolve))
            .filter(file -> Files.isRegularFile(file) && Files.isReadable(file));
    for (Path path : Stream.concat(sources.stream(), compiled).toList()) {
      Cancellation.check();
      NearbySources.FORTRAN_MODULE
          .matcher(Text.withoutByteOrderMark(SourceFiles.read(path)))
          .results()
          .forEach(found -> paths.putIfAbsent(Ascii.toLowerCase(found.group(1)), path));
    }
  }

  boolean has(String module) {
    return paths.containsKey(module);
  }

  /** A module or a submodule in the flat form. It is empty if the preprocessor leaves it out. */
  String textOf(String module) throws InterruptedException {
    Path path = requireNonNull(paths.get(module));
    FortranFile file = files.get(path);
    if (file == null) {
      file = read(path);
      files.put(path, file);
    }
    Layout flat = new Layout(SourceForm.FLAT);
    return file.top().stream()
        .filter(unit -> unit.isUnit() && !unit.isProcedure() && unit.name().equals(module))
        .flatMap(Construct::statements)
        .map(it -> flat.of(Lists.transform(it.tokens(), Layout::inLowerCase), 0, 0))
        .collect(joining());
  }

  private FortranFile read(Path path) throws InterruptedException {
    boolean isFixed = SourceNames.isFixedForm(SourceNames.extensionOf(path.toString()));
    SourceForm own =
        isFixed == form.isFixed() ? form : isFixed ? SourceForm.FIXED : SourceForm.FREE;
    Command command =
        UsualFlags.readingFortran(compiler.command(), requireNonNull(path.getParent()), isFixed);
    FortranInliner inliner = new FortranInliner(compiler.running(command), own);
    return new FortranFile(
        inliner.resolved(Text.withoutByteOrderMark(SourceFiles.read(path))), own);
  }
}
