package offcut.build;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.build.OpenLink.Member;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.SourceNames;

/**
 * Finds the members of a link and their sources.
 *
 * @param scratch for the members of archives whose own files are gone
 */
record LinkOpener(BuildIndex index, BuildListing listing, Path scratch) {
  OpenLink open(Link link, Path folder) throws IOException, InterruptedException {
    List<Flag> flags = new ArrayList<>();
    Set<Member> members = new LinkedHashSet<>();
    addInputs(link, flags, members);
    return new OpenLink(link.program(), folder, flags, List.copyOf(members));
  }

  private void addInputs(Link link, List<Flag> flags, Set<Member> members)
      throws IOException, InterruptedException {
    for (Flag flag : link.flags()) {
      Optional<Path> file = fileOf(flag, link);
      String name = file.map(Path::toString).orElse("");
      Optional<Link> shared =
          name.matches(".*\\.so[.\\d]*") ? sharedLibrary(file.orElseThrow()) : Optional.empty();
      if (name.endsWith(".a")) {
        members.addAll(ofArchive(file.orElseThrow(), link));
      } else if (name.matches(".*\\.(o|obj|bc)")) {
        // nvcc does the device link anew when it compiles the sources.
        if (!name.endsWith("device_link.o")) {
          members.add(
              new Member(file.orElseThrow(), index.compileOf(file.orElseThrow(), link.program())));
        }
      } else if (shared.isPresent()) {
        List<Flag> own = new ArrayList<>();
        addInputs(shared.get(), own, members);
        own.stream()
            .filter(inner -> inner.isInput() || inner.name().matches("-[lL].*"))
            .forEach(flags::add);
      } else if (file.isPresent() && SourceNames.isSource(name)) {
        List<Flag> options =
            link.flags().stream()
                .filter(
                    other -> !other.isInput() && !other.name().matches("-[lL].*|-Wl,.*|-Xlinker"))
                .toList();
        List<String> words =
            Streams.concat(
                    Stream.of(link.program()),
                    options.stream().flatMap(option -> option.words().stream()),
                    Stream.of(name))
                .toList();
        members.add(new Member(file.get(), Optional.of(Command.parse(words))));
      } else {
        flags.add(flag);
      }
    }
  }

  private Optional<Link> sharedLibrary(Path file) throws IOException, InterruptedException {
    return Files.exists(file) ? index.linkOf(file.toRealPath()) : Optional.empty();
  }

  /**
   * The file of an input, or of a library in a folder of {@code -L}. The system's are left as they
   * are.
   */
  private static Optional<Path> fileOf(Flag flag, Link link) {
    Stream<Path> files = flag.isInput() ? Stream.of(Path.of(flag.name())) : Stream.empty();
    if (flag.name().startsWith("-l")) {
      String name = "lib" + flag.text().substring(2).strip();
      files =
          link.flags().stream()
              .filter(other -> other.name().startsWith("-L"))
              .map(other -> Path.of(other.text().substring(2).strip()))
              .flatMap(
                  folder -> Stream.of(folder.resolve(name + ".so"), folder.resolve(name + ".a")))
              .filter(Files::exists);
    }
    return files.map(Path::normalize).findFirst().filter(file -> !SourceNames.isOfTheSystem(file));
  }

  /** An archive with any member of unknown source also stays itself, after the others. */
  private List<Member> ofArchive(Path archive, Link link) throws IOException, InterruptedException {
    List<Member> members = new ArrayList<>();
    boolean isWhole = true;
    List<String> names = listing.membersOf(archive);
    for (String name : new LinkedHashSet<>(names)) {
      for (Path object : index.objectsIn(archive, name, Collections.frequency(names, name))) {
        Optional<Command> compile =
            Files.exists(object)
                ? index.compileOf(object, link.program())
                : index.compileOf(object);
        Path file =
            compile.isEmpty() || Files.exists(object)
                ? object
                : Files.createTempDirectory(scratch, "member").resolve(name);
        if (compile.isPresent() && (file.equals(object) || listing.extract(archive, name, file))) {
          members.add(new Member(file, compile));
        } else {
          isWhole = false;
        }
      }
    }
    if (!isWhole || members.isEmpty()) {
      members.add(new Member(archive, Optional.empty()));
    }
    return members;
  }
}
