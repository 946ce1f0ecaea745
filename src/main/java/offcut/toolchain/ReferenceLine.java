package offcut.toolchain;

import static offcut.core.OffcutException.require;

import com.google.common.collect.ImmutableMultiset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import offcut.core.Bundle;
import offcut.core.ShellWords;
import offcut.exec.Executables;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/** Reads the line of {@code --reference}, which may omit the sources or write them as {}. */
public final class ReferenceLine {
  private ReferenceLine() {}

  /** The good build of the failing command's sources. */
  public static Command parse(String line, Command failing) {
    List<String> words = new ArrayList<>(ShellWords.split(line));
    require(
        !words.isEmpty() && words.equals(ShellWords.toRun(line)),
        "--reference must be one compiler command, with no shell syntax but quotes.");
    words.replaceAll(word -> word.replace("{}", failing.source().toString()));
    Predicate<String> isSource =
        word -> !word.startsWith("-") && SourceNames.isSource(word) && !Bundle.isHeader(word);
    if (words.stream().noneMatch(isSource.or(word -> word.endsWith(failing.fileName())))) {
      failing.origin().sources().forEach(source -> words.add(source.toString()));
    }
    Command good = FamilyTable.parse(words, failing.origin().folder());
    Executables.requireCompiler(good.program());
    String actual = "--reference compiles " + String.join(" ", good.sources());
    String wanted = String.join(" ", failing.sources()) + " as the failing command does.";
    require(
        ImmutableMultiset.copyOf(good.sources())
            .equals(ImmutableMultiset.copyOf(failing.sources())),
        actual + ", and must compile " + wanted);
    // A result's files are named by their place among the failing command's sources.
    Command.Origin origin =
        new Command.Origin(
            good.origin().folder(), failing.origin().sources(), good.origin().output());
    return new Command(good.steps(), failing.sources(), origin);
  }
}
