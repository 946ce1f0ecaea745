package offcut.build;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.NvccSpellings;
import offcut.toolchain.command.Targets;

/** Joins the compiles of some objects and their link into one command. */
public final class SourceLink {
  private static final Pattern FOR_THE_BUILD = Pattern.compile("-c|-M.*");
  private static final Pattern AFTER_SOURCES = Pattern.compile("-l.*|-Wl,.*|-Xlinker");

  private static final List<String> LEVELS = Text.words("-O0 -Og -O -O1 -Oz -Os -O2 -O3 -Ofast");

  private SourceLink() {}

  /**
   * Those of the compiles that are reduced together. No compiler has the flags of both nvcc and the
   * host's, and a reduction has one language: that of the offload code, or else Fortran.
   */
  static List<Command> ofOneCompiler(List<Command> compiles) {
    if (compiles.stream().anyMatch(SourceLink::isByNvcc)) {
      return compiles.stream().filter(SourceLink::isByNvcc).toList();
    }
    boolean inFortran =
        compiles.stream()
            .max(
                Comparator.<Command, Boolean>comparing(
                        compile -> Targets.model(compile).isPresent())
                    .thenComparing(Command::hasFortranSource))
            .filter(Command::hasFortranSource)
            .isPresent();
    return compiles.stream().filter(compile -> compile.hasFortranSource() == inFortran).toList();
  }

  public static boolean isByNvcc(Command compile) {
    return NvccSpellings.isNvcc(compile.program());
  }

  /**
   * The command.
   *
   * @param linking the link's flags and other inputs, without those objects
   */
  public static Command of(List<Command> compiles, String linker, List<Flag> linking, Path folder) {
    List<Path> sources =
        FortranOrder.of(compiles.stream().map(Command::source).distinct().toList());
    Set<Flag> compiling = new LinkedHashSet<>();
    compiles.forEach(
        compile ->
            compile.flags().stream()
                .filter(flag -> !compile.isSource(flag) && !flag.name().equals("env"))
                .forEach(compiling::add));
    compiling.removeIf(flag -> flag.is(FOR_THE_BUILD) || flag.is(Command.OUTPUT));
    // The last level would hold, and a failure is likeliest to survive under the highest.
    compiles.stream()
        .flatMap(compile -> compile.givenLevel().stream())
        .max(comparingInt(LEVELS::indexOf))
        .ifPresent(
            highest -> {
              compiling.removeIf(flag -> LEVELS.contains(flag.name()));
              compiling.add(Flag.of(highest));
            });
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
            runtimeOf(linker).filter(library -> !compiler.equals(linker)).stream())
        .forEach(flag -> words.addAll(flag.words()));
    return Command.parse(words, folder);
  }

  /** The library that a driver links by itself, and another driver would not. */
  private static Optional<Flag> runtimeOf(String linker) {
    if (linker.matches(".*(\\+\\+|cxx|CC|nvcc|hipcc|icpx)[^/]*")) {
      return Optional.of(Flag.of("-lstdc++"));
    }
    return Optional.of(Flag.of("-lgfortran")).filter(any -> linker.matches(".*gfortran[^/]*"));
  }
}
