package offcut.toolchain.clang;

import com.google.common.collect.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.SourceNames;

/** The command line of clang, and of the compilers that are built on it. */
public class ClangDialect extends Dialect {

  private static final Pattern PRODUCER = Pattern.compile("clang version (\\d+)");

  /** Its options are clang's, and those of any more tables. */
  public ClangDialect(String programs, Class<?>... moreTables) {
    super(programs, Lists.asList(ClangDialect.class, moreTables));
  }

  /**
   * CMake hands a precompiled header and its source straight to the front end, where the driver has
   * flags for both. Before a build there is only the source.
   */
  @Override
  public List<String> plain(List<String> arguments) {
    List<String> words = new ArrayList<>();
    for (int at = 0; at < arguments.size(); at++) {
      String next = String.join(" ", arguments.subList(at, Math.min(at + 3, arguments.size() - 1)));
      if (!next.matches("-Xclang -include(-pch)? -Xclang")) {
        words.add(arguments.get(at));
        continue;
      }
      Path file = Path.of(arguments.get(at + 3));
      if (!next.contains("-pch") || !file.isAbsolute() || Files.exists(file)) {
        words.addAll(List.of(arguments.get(at + 1), arguments.get(at + 3)));
      }
      at += 3;
    }
    return words;
  }

  @Override
  public String driverFor(Driven language, String program) {
    return program.replaceFirst("clang(\\+\\+)?", language == Driven.CPP ? "clang++" : "clang");
  }

  @Override
  public Optional<String> compilerNamedBy(String producer, String source) {
    String driver = SourceNames.isC(source) ? "clang" : "clang++";
    return Text.find(PRODUCER, producer)
        .map(found -> driver + "-" + found.group(1))
        .map(numbered -> Executables.find(numbered).isPresent() ? numbered : driver);
  }
}
