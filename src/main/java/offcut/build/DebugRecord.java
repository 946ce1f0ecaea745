package offcut.build;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.store.SourceFiles;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Role;
import offcut.toolchain.family.UsualFlags;

/**
 * Reads from an object's debug information how it was compiled, which lacks its macros and folders.
 */
record DebugRecord(BuildListing tools) {
  private static final String OBJECT = "object.o";

  /** Nothing if it has none, or if its source or its compiler is not here. */
  Optional<BuildCommand> compileOf(Path object) throws InterruptedException {
    String dump = dumpOf(object);
    Path folder = Path.of(attribute("comp_dir", dump));
    String source = attribute("name", dump);
    String producer = attribute("producer", dump);
    Optional<String> compiler = FamilyTable.compilerNamedBy(producer, source);
    if (compiler.isEmpty() || !namesASource(dump)) {
      return Optional.empty();
    }
    List<String> words = Lists.newArrayList(compiler.get(), source);
    Text.words(producer).stream().filter(word -> word.startsWith("-")).forEach(words::add);
    Command recorded = FamilyTable.parse(words, folder).without(Role.DEBUG).plus(Role.OBJECT);
    Command compile = words.size() > 2 ? recorded : withItsLevel(recorded, object);
    Invocation inPlace =
        compile.last().renaming(Map.of(compile.fileName(), compile.source().toString()));
    return Optional.of(new BuildCommand(inPlace.writing(object.toString()).words(), folder));
  }

  /** Whether the source of an archive's first member that has debug information is here. */
  boolean hasSources(Path archive) throws InterruptedException {
    return namesASource(dumpOf(archive));
  }

  private String dumpOf(Path binary) throws InterruptedException {
    return Text.decode(
        tools.printedBy(
            List.of("readelf", "--debug-dump=info", "--dwarf-depth=1", binary.toString())));
  }

  private static boolean namesASource(String dump) {
    return Files.isRegularFile(
        Path.of(attribute("comp_dir", dump)).resolve(attribute("name", dump)));
  }

  private static String attribute(String name, String dump) {
    return Text.find(Pattern.compile("DW_AT_" + name + " *: (?:\\(.*?\\): )*(.*)"), dump)
        .map(found -> found.group(1))
        .orElse("");
  }

  /** Where no flags are recorded, the level is the one that gives the object's own instructions. */
  private Command withItsLevel(Command compile, Path object) throws InterruptedException {
    List<String> wanted = instructionsIn(SourceFiles.read(object));
    for (String level : Iterables.concat(UsualFlags.LEVELS, Command.LEVELS)) {
      if (instructionsIn(tools.compile(compile.atLevel(level)).orElse("")).equals(wanted)) {
        return compile.atLevel(level);
      }
    }
    return compile;
  }

  private List<String> instructionsIn(String object) throws InterruptedException {
    return tools
        .printedBy(List.of("objdump", "--disassemble", OBJECT), Map.of(OBJECT, object))
        .lines()
        .toList();
  }
}
