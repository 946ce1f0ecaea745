package offcut.toolchain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.SourceNames;

/** Finds the sources that clang's precompiled headers and modules were made of. */
public final class PrecompiledFiles {
  /** The flags that tell clang where precompiled modules are. */
  public static final Pattern MODULE = Pattern.compile("-f(module-file|prebuilt-module-path)=.*");

  private static final Pattern INPUT =
      Pattern.compile("(?m)^ *Input file: (.*?)(?: \\[[\\w, ]+])?$");
  private static final String PCH = "-include-pch";

  private PrecompiledFiles() {}

  /** The command with {@code -include} in place of {@code -include-pch}, if it has that. */
  public static Optional<Command> withHeaderSources(
      Command command, Runner runner, Duration timeout) throws InterruptedException {
    Optional<String> precompiled = Flag.valuesOf(command.flags(), PCH).findFirst();
    List<Path> inputs =
        precompiled.isPresent()
            ? inputsOf(Path.of(precompiled.get()), command, runner, timeout)
            : List.of();
    // The header that was precompiled is the one that no other input includes.
    return inputs.stream()
        .filter(header -> inputs.stream().noneMatch(other -> includes(other, header)))
        .findFirst()
        .map(
            header ->
                command
                    .dropping(flag -> flag.name().equals(PCH))
                    .plus("-include", header.toString()));
  }

  private static boolean includes(Path file, Path header) {
    try {
      return Pattern.compile(
              "include\\s*[\"<](.*/)?" + Pattern.quote(String.valueOf(header.getFileName())))
          .matcher(Files.readString(file, ISO_8859_1))
          .find();
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** The user's files that went into one. None if the compiler cannot tell. */
  public static List<Path> inputsOf(
      Path precompiled, Command command, Runner runner, Duration timeout)
      throws InterruptedException {
    Step plain =
        Compiler.step(List.of(command.program(), "-module-file-info", precompiled.toString()));
    String answer =
        Text.decode(
            runner
                .run(new Request(Map.of(), Map.of(), List.of(plain), timeout, Optional.empty()))
                .output());
    return INPUT
        .matcher(answer)
        .results()
        .map(found -> command.origin().folder().resolve(found.group(1)).normalize())
        .filter(file -> Files.isRegularFile(file) && !SourceNames.isOfTheSystem(file))
        .toList();
  }
}
