package offcut.build;

import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.NvccSpellings;

/** Joins the compiles of some objects and their link into one command. */
public final class SourceLink {
  private static final Pattern FOR_THE_BUILD = Pattern.compile("-c|-M.*");
  private static final Pattern AFTER_SOURCES = Pattern.compile("-l.*|-Wl,.*|-Xlinker");

  private SourceLink() {}

  public static boolean isByNvcc(Command compile) {
    return NvccSpellings.isNvcc(compile.program());
  }

  /**
   * The command.
   *
   * @param linking the link's flags and other inputs, without those objects
   */
  public static Command of(List<Command> compiles, String linker, List<Flag> linking, Path folder) {
    List<Path> sources = compiles.stream().map(Command::source).distinct().toList();
    Set<Flag> compiling = new LinkedHashSet<>();
    compiles.forEach(
        compile ->
            compile.flags().stream()
                .filter(flag -> !compile.isSource(flag) && !flag.name().equals("env"))
                .forEach(compiling::add));
    compiling.removeIf(flag -> flag.is(FOR_THE_BUILD) || flag.is(Command.OUTPUT));
    if (compiling.remove(Flag.of("-dc"))) {
      compiling.add(Flag.of("-rdc=true"));
    }
    // nvcc's -x would hold for the objects and libraries too.
    if (sources.stream().allMatch(source -> source.toString().endsWith(".cu"))) {
      compiling.remove(Flag.of("-x", "cu"));
    }

    Predicate<Flag> isLate = flag -> flag.isInput() || flag.is(AFTER_SOURCES);
    String compiler = compiles.get(0).program();
    List<String> words = new ArrayList<>(List.of(compiler));
    // The compile's flags come after the link's, so that its -O level holds.
    Streams.concat(
            linking.stream().filter(isLate.negate()).filter(flag -> !compiling.contains(flag)),
            compiling.stream(),
            sources.stream().map(source -> Flag.of(source.toString())),
            linking.stream().filter(isLate),
            Stream.of(Flag.of("-lstdc++"))
                .filter(
                    library ->
                        !compiler.equals(linker)
                            && linker.matches(".*(\\+\\+|cxx|CC|nvcc|hipcc|icpx)[^/]*")))
        .forEach(flag -> words.addAll(flag.words()));
    return Command.parse(words, folder);
  }
}
