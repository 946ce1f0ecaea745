package offcut.experiment.advice;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.core.Edit;
import offcut.core.Location;
import offcut.core.Source;
import offcut.core.Splice;
import offcut.experiment.Investigation.Original;
import offcut.lang.LanguageTable;
import offcut.lang.api.Language;
import offcut.lang.marker.LineMap;
import offcut.store.SourceFiles;
import offcut.toolchain.NearbySources;
import offcut.toolchain.UsersFiles;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/**
 * A source or a header of the user's that a workaround may change.
 *
 * @param name as an include would spell it
 * @param index its place among the command's sources, or -1 for a header
 */
record UsersFile(String name, Path path, int index, Source source) {
  static List<UsersFile> sourcesOf(Original original) {
    Command command = original.test().command().orElseThrow();
    List<String> texts = original.test().files().split(original.source().text());
    UsersFiles names = new UsersFiles(command);
    List<UsersFile> files = new ArrayList<>();
    for (int i = 0; i < texts.size(); i++) {
      Path path = command.origin().sources().get(i);
      files.add(
          new UsersFile(names.nameOf(command.sources().get(i)), path, i, Source.of(texts.get(i))));
    }
    return files;
  }

  /** The file of a place. */
  static Optional<UsersFile> at(Location place, Original original) {
    return sourcesOf(original).stream()
        .filter(it -> it.name.equals(place.file()))
        .findFirst()
        .or(
            () ->
                NearbySources.searched(original.test().command().orElseThrow())
                    .map(folder -> folder.resolve(place.file()).normalize())
                    .filter(path -> Files.isRegularFile(path) && !SourceNames.isOfTheSystem(path))
                    .findFirst()
                    .map(
                        path ->
                            new UsersFile(
                                place.file(), path, -1, Source.of(SourceFiles.read(path)))));
  }

  /** A header is in the language of the first source. */
  Language language(Command command) {
    return LanguageTable.forCommand(command.only(Math.max(0, index)));
  }

  /** The line, from 1, on which an edit starts. */
  int lineOf(Edit edit) {
    return new LineMap(source.text(), name).at(edit.splices().get(0).start()).line();
  }

  /** The text after an edit, whose new lines end as the file's own do. */
  String after(Edit edit) {
    String end = source.text().contains("\r\n") ? "\r\n" : "\n";
    return source
        .verbatim()
        .apply(
            new Edit(
                edit.splices().stream()
                    .map(it -> new Splice(it.start(), it.end(), it.text().replaceAll("\r?\n", end)))
                    .toList()))
        .text();
  }
}
