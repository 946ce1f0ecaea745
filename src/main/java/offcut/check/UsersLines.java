package offcut.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Location;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.local.LocalSite;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/** Quotes the lines of a finding from the sources, or from the user's headers. */
record UsersLines(InterestingnessTest test, Source source) {
  private static final int LONGEST = 200;

  /** A debugger's path of a source holds the folder of the test that compiled it. */
  static String withoutTestFolder(String path) {
    return path.replaceFirst("^" + LocalSite.FOLDER.pattern() + "/(\\./)*", "");
  }

  /** Whether a file is neither the system's nor one that the checker has added. */
  static boolean isUsers(String path) {
    String name = withoutTestFolder(path);
    return !name.matches("(?s)\\?\\?|<.*|(\\./)?offcut-.*|.*\0.*")
        && !SourceNames.isOfTheSystem(Path.of(name).normalize());
  }

  List<FaultVerdict.Quote> quote(List<Location> places) {
    return places.stream().map(this::quote).toList();
  }

  private FaultVerdict.Quote quote(Location place) {
    String file = withoutTestFolder(place.file());
    String text =
        Optional.ofNullable(test.files().files(source.text()).get(file))
            .orElseGet(() -> read(Path.of(file)));
    String line =
        Text.withoutByteOrderMark(text).lines().skip(place.line() - 1L).findFirst().orElse("");
    return new FaultVerdict.Quote(
        nameOf(Path.of(file)),
        place.line(),
        Ascii.truncate(Text.decode(line).strip(), LONGEST, "..."));
  }

  /** A preprocessed source may name a header that is gone, whose line then has no text. */
  private static String read(Path header) {
    try {
      return header.isAbsolute() ? Files.readString(header, ISO_8859_1) : "";
    } catch (IOException gone) {
      return "";
    }
  }

  /**
   * A header is named from the folder of a source or of the command, which keeps others private.
   */
  private String nameOf(Path file) {
    Command.Origin origin = test.command().orElseThrow().origin();
    Path path = file.normalize();
    return Stream.concat(origin.sources().stream().map(Path::getParent), Stream.of(origin.folder()))
        .filter(folder -> folder != null && path.startsWith(folder))
        .map(folder -> folder.relativize(path).toString())
        .findFirst()
        .orElse(path.isAbsolute() ? SourceNames.withoutFolder(path.toString()) : path.toString());
  }
}
