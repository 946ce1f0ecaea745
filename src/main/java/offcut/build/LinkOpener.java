package offcut.build;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each library of the user's in a link by its objects, and finds how those are compiled.
 */
public final class LinkOpener {
  private final Build build;
  private final boolean opensLibraries;
  private final Map<Path, OpenLink.Member> members = new LinkedHashMap<>();
  private final Map<String, Invocation> deviceLinks = new LinkedHashMap<>();

  private LinkOpener(Build build, boolean opensLibraries) {
    this.build = build;
    this.opensLibraries = opensLibraries;
  }

  public static OpenLink open(BuildStep.Link link, Build build)
      throws IOException, InterruptedException {
    return new LinkOpener(build, true).of(link);
  }

  /** With its libraries as they are, each as one member that has no source. */
  static OpenLink asItIs(BuildStep.Link link, Build build)
      throws IOException, InterruptedException {
    return new LinkOpener(build, false).of(link);
  }

  private OpenLink of(BuildStep.Link link) throws IOException, InterruptedException {
    Invocation opened = link.run().withFlags(flagsOf(link, Optional.empty()));
    return new OpenLink(opened, deviceLinks, List.copyOf(members.values()));
  }

  /** An object that two libraries have, or a library that is named twice, is linked once. */
  private List<Flag> flagsOf(BuildStep.Link link, Optional<Path> library)
      throws IOException, InterruptedException {
    List<Flag> flags = new ArrayList<>();
    for (Flag flag : link.run().flags()) {
      for (Flag inner :
          flag.isInput() ? inPlaceOf(Path.of(flag.name()), link, library) : List.of(flag)) {
        if (!inner.isInput() || inner.name().endsWith(".a") || !flags.contains(inner)) {
          flags.add(inner);
        }
      }
    }
    return flags;
  }

  private List<Flag> inPlaceOf(Path input, BuildStep.Link link, Optional<Path> library)
      throws IOException, InterruptedException {
    String name = input.toString();
    if (SourceNames.isSource(name)) {
      Command compile = compileWithin(link, input);
      return List.of(
          add(new OpenLink.Member(compile.source(), Optional.of(compile), Optional.empty())));
    }
    boolean isObject = name.matches("(?s).*\\.(o|obj|bc)");
    if (!SourceNames.isBinary(name) || (!isObject && SourceNames.isOfTheSystem(input))) {
      return List.of(Flag.input(name));
    }
    if (name.endsWith(".a")) {
      return opensLibraries ? ofArchive(input) : List.of(binary(input));
    }
    BuildStep step = isObject || opensLibraries ? stepFor(input) : null;
    if (step instanceof BuildStep.Link inner && inner.isForDevice()) {
      deviceLinks.put(name, inner.run().withFlags(flagsOf(inner, library)));
      return List.of(Flag.input(name));
    }
    if (step instanceof BuildStep.Link inner && inner.isSharedLibrary()) {
      // A shared library has had a device link of its own.
      return link.isForDevice()
          ? List.of()
          : flagsOf(inner, Optional.of(build.fileOf(input))).stream()
              .filter(flag -> flag.isInput() || flag.is(Role.LIBRARY, Role.LIBRARY_FOLDER))
              .toList();
    }
    Path file = build.fileOf(input);
    Optional<OpenLink.InLibrary> place =
        library.map(own -> new OpenLink.InLibrary(own, String.valueOf(file.getFileName())));
    return List.of(
        step instanceof BuildStep.Compile compile
            ? add(new OpenLink.Member(file, Optional.of(compile.command()), place))
            : binary(input));
  }

  /** A shared library is named by a link to the file that the build makes. */
  private @Nullable BuildStep stepFor(Path input) throws IOException, InterruptedException {
    boolean isLinked = Files.isSymbolicLink(input) && Files.exists(input);
    return build.stepFor(isLinked ? input.toRealPath() : input).orElse(null);
  }

  private Command compileWithin(BuildStep.Link link, Path source)
      throws IOException, InterruptedException {
    Path file = build.fileOf(source);
    Invocation compile =
        link.run()
            .without(Role.LINKER, Role.OUTPUT, Role.SHARED)
            .dropping(flag -> flag.isInput() && !flag.name().equals(source.toString()))
            .renaming(Map.of(source.toString(), file.toString()));
    return FamilyTable.parse(compile.words(), requireNonNull(link.output().getParent()));
  }

  /** An archive with any member of unknown source also stays itself, after the others. */
  private List<Flag> ofArchive(Path archive) throws IOException, InterruptedException {
    List<Flag> flags = new ArrayList<>();
    List<Build.Archived> all = build.membersOf(archive);
    for (Build.Archived one : all) {
      if (build.stepFor(one.object()).orElse(null) instanceof BuildStep.Compile compile) {
        OpenLink.InLibrary place = new OpenLink.InLibrary(build.fileOf(archive), one.name());
        flags.add(
            add(
                new OpenLink.Member(
                    one.file(), Optional.of(compile.command()), Optional.of(place))));
      }
    }
    if (flags.size() < all.size() || all.isEmpty()) {
      flags.add(binary(archive));
    }
    return flags;
  }

  private Flag binary(Path input) throws IOException, InterruptedException {
    return add(new OpenLink.Member(build.fileOf(input), Optional.empty(), Optional.empty()));
  }

  private Flag add(OpenLink.Member member) {
    members.putIfAbsent(member.file(), member);
    return Flag.input(member.file().toString());
  }
}
