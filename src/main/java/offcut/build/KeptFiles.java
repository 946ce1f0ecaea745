package offcut.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import offcut.core.Bundle;
import offcut.core.OffcutException;
import offcut.exec.Folders;
import offcut.store.AtomicFiles;
import offcut.toolchain.NearbySources;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;

/**
 * Copies of the inputs that a build has deleted. The library that watches a build saves each below
 * a folder that ends with the build; those that a reduction needs are copied on to its output
 * folder.
 *
 * @param saved has each deleted file under its whole path
 * @param store gives the folder that lasts
 */
record KeptFiles(Path saved, Supplier<Path> store) {
  /** A file's own path, or its copy's if it is gone. The same goes for a folder. */
  Path locate(Path file) {
    return Files.exists(file) || !Files.exists(below(saved, file)) ? file : copy(file);
  }

  private Path copy(Path file) {
    Path copy = below(store.get(), file);
    try {
      if (!Files.exists(copy) || Files.isDirectory(copy)) {
        Folders.copy(below(saved, file), copy);
      }
    } catch (IOException failure) {
      throw OffcutException.fault("Cannot keep a copy of " + file, failure);
    }
    return copy;
  }

  /** Stores these bytes for a file that is gone, and returns where. */
  Path keep(Path file, String bytes) {
    Path copy = below(store.get(), file);
    AtomicFiles.write(copy, bytes.getBytes(ISO_8859_1));
    return copy;
  }

  /** The same compile, which also finds the headers that have been deleted from its folders. */
  Command withHeaders(Command compile) throws IOException {
    Set<Path> searched = new LinkedHashSet<>();
    compile.origin().sources().forEach(source -> searched.add(whereItWas(source).getParent()));
    NearbySources.searched(compile).forEach(searched::add);
    Set<Path> more = new LinkedHashSet<>();
    for (Path folder : searched) {
      Path lost = below(saved, folder);
      for (Path header : Files.isDirectory(lost) ? Folders.filesUnder(lost) : List.<Path>of()) {
        Path own = folder.resolve(lost.relativize(header));
        if (Bundle.isHeader(own.toString()) && !locate(own).equals(own)) {
          more.add(below(store.get(), folder));
        }
      }
    }
    // A source that was deleted has left its neighbours behind.
    compile.origin().sources().stream()
        .filter(source -> !whereItWas(source).equals(source))
        .map(source -> whereItWas(source).getParent())
        .filter(Files::isDirectory)
        .forEach(more::add);
    Command finding = compile;
    for (Path folder : more) {
      finding = finding.plus(Role.INCLUDE_FOLDER, folder.toString());
    }
    return finding;
  }

  /** Undoes {@link #locate}. */
  private Path whereItWas(Path file) {
    for (int start = 1; start < file.getNameCount(); start++) {
      Path own = Path.of("/").resolve(file.subpath(start, file.getNameCount()));
      if (Files.exists(below(saved, own)) && file.equals(below(store.get(), own))) {
        return own;
      }
    }
    return file;
  }

  private static Path below(Path folder, Path file) {
    return folder.resolve(file.toAbsolutePath().normalize().toString().substring(1));
  }
}
