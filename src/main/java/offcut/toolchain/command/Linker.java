package offcut.toolchain.command;

import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the host's linker makes of a link's flags, and how it is made to tell what it takes. */
public final class Linker {
  /** The C library's start-up object is the first input that any link's trace names. */
  private static final Pattern TRACE = Pattern.compile("(?m)^/.*/crt\\w+\\.o$");

  private Linker() {}

  /** The same link, which names each object and each archive's member that it takes. */
  public static Invocation traced(Invocation link) {
    return link.plus(Role.LINKER, "-t").plus(Role.LINKER, "-t");
  }

  /** Whether a link has got as far as the host's linker, and that has printed its trace. */
  public static boolean hasTrace(String output) {
    return TRACE.matcher(output).find();
  }

  /** Linkers write {@code (lib.a)a.o} or {@code lib.a(a.o)}, and the path for a thin archive. */
  public static boolean hasTaken(String trace, String archive, String member) {
    String name = SourceNames.withoutFolder(member);
    return trace.contains(archive + ")" + name + "\n")
        || trace.contains(archive + "(" + name + ")")
        || (member.contains("/") && trace.matches("(?s).*[/)]" + Pattern.quote(name) + "[)\n].*"));
  }

  /** The same command, whose program also looks for its shared libraries in this folder. */
  public static Command loadingFrom(Command link, String folder) {
    return link.plus(Role.LINKER, "-rpath=" + folder);
  }

  /** Lets a link of some of a program's objects get as far as that of all. */
  public static Invocation withoutMain(Invocation link) {
    return link.plus(Role.LINKER, "--defsym=main=0");
  }

  /**
   * The same link with each library of the user's as an input file: one that {@code -l} finds, and
   * one in a list for the linker. The system's libraries are left as they are.
   */
  public static Invocation withLibraryFiles(Invocation link) {
    List<Flag> flags =
        link.flags().stream().flatMap(flag -> spreadOut(flag, link).stream()).toList();
    List<Path> folders =
        flags.stream()
            .filter(flag -> flag.is(Role.LIBRARY_FOLDER))
            .map(flag -> Path.of(flag.value()))
            .toList();
    boolean isStatic = link.has(Role.STATIC);
    List<Flag> resolved = new ArrayList<>();
    for (Flag flag : flags) {
      for (Flag item : itemsOf(flag)) {
        isStatic = item.is(Role.STATIC) || (isStatic && !item.is(Role.DYNAMIC));
      }
      Optional<Path> file =
          flag.is(Role.LIBRARY) ? find(flag.value(), folders, isStatic) : Optional.empty();
      resolved.add(file.map(path -> Flag.input(path.toString())).orElse(flag));
    }
    return link.withFlags(resolved);
  }

  private static List<Flag> itemsOf(Flag flag) {
    boolean isList = flag.is(Role.LINKER) && flag.option().value() == Option.Value.LIST;
    return isList
        ? PathMover.OF_TOOLS.split(Splitter.on(',').splitToList(flag.value()))
        : List.of();
  }

  /** Takes the libraries out of a list such as {@code -Wl,-Bstatic,-lk,-Bdynamic}. */
  private static List<Flag> spreadOut(Flag flag, Invocation link) {
    Predicate<Flag> isForDriver =
        item ->
            item.is(Role.LIBRARY, Role.LIBRARY_FOLDER)
                || (item.isBinary() && item.name().startsWith("/"));
    List<Flag> items = itemsOf(flag);
    if (items.stream().noneMatch(isForDriver)) {
      return List.of(flag);
    }
    return items.stream()
        .map(
            item ->
                isForDriver.test(item)
                    ? link.dialect().options().flag(item.words())
                    : flag.withValue(String.join(",", item.words())))
        .toList();
  }

  private static Optional<Path> find(String library, List<Path> folders, boolean isStatic) {
    List<String> names =
        library.startsWith(":")
            ? List.of(library.substring(1))
            : Stream.of(".so", ".a").skip(isStatic ? 1 : 0).map(("lib" + library)::concat).toList();
    return folders.stream()
        .flatMap(folder -> names.stream().map(folder::resolve))
        .filter(Files::exists)
        .map(Path::normalize)
        .findFirst()
        .filter(file -> !SourceNames.isOfTheSystem(file));
  }
}
