package offcut.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import offcut.core.Json;
import offcut.core.OffcutException;
import offcut.lang.LanguageTable;
import offcut.lang.api.Language;
import offcut.lang.api.Outline;
import offcut.store.SourceFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offcut parse}. */
@Command(name = "parse", description = "Print a file's tree.")
final class ParseCommand implements Callable<Integer> {
  @Option(
      names = "--stats",
      description = "Print one line of JSON with counts and the time instead.")
  boolean stats;

  @Parameters(paramLabel = "FILE")
  Path file = Path.of("");

  @Override
  public Integer call() {
    String text = SourceFiles.read(file);
    // A file of no known type, such as a header with no extension, is read as C++.
    Language own = LanguageTable.forFile(file.toString());
    Language language = own.equals(LanguageTable.TEXT) ? LanguageTable.ALL.get(0) : own;
    long started = System.nanoTime();
    Outline outline =
        language
            .outline(text)
            .orElseThrow(
                () ->
                    OffcutException.badInput(
                        "offcut has no grammar for " + file + "; it parses C, C++ and Fortran."));
    double seconds = (System.nanoTime() - started) / 1e9;
    if (stats) {
      ObjectNode json = Json.MAPPER.createObjectNode().put("tokens", language.size(text).tokens());
      json.put("opaque_tokens", outline.opaqueTokens()).put("seconds", seconds);
      outline.nodes().forEach(json.putObject("nodes")::put);
      System.out.println(json);
    } else {
      System.out.writeBytes(outline.text().get().getBytes(ISO_8859_1));
    }
    System.out.flush();
    return 0;
  }
}
