package offcut.store;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.Text;
import offcut.exec.Folders;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.NearbySources;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Linker;
import offcut.toolchain.command.Option;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;

/**
 * The files of the user's that some commands read, and the same commands on copies of those. That
 * makes the result of a stopped run stand alone. There is no time then to ask a compiler, so
 * includes and modules are followed in the text, whatever conditionals are around them.
 */
public final class UsersTree {
  /** The folder of a test that holds the copies. */
  public static final String FOLDER = "offcut-tree";

  /** More would take longer to copy than a stop may. */
  private static final long MOST_BYTES = 30L << 20;

  /** The second form is that of a macro whose value may be included. */
  private static final Pattern INCLUDE =
      Pattern.compile(
          "(?dim)^[ \\t]*(?:#[ \\t]*(?:include\\w*|import|define[ \\t]+\\w+)|include)[ \\t]*[<\"']([^>\"'\\n\\x00]+)");

  private final List<Path> folders = new ArrayList<>();
  private final Set<Path> files = new TreeSet<>();
  private final Set<Path> usedFolders = new TreeSet<>();
  private final Map<Path, Path> roots = new LinkedHashMap<>();
  private final StringBuilder allText = new StringBuilder();
  private long bytes;

  /** The text is that of the commands' sources. */
  public UsersTree(List<Command> commands, String text) {
    List<Flag> flags =
        commands.stream()
            .flatMap(it -> withoutPrecompiledHeader(it).flags().stream())
            .distinct()
            .toList();
    flags.stream()
        .filter(it -> it.is(Role.INCLUDE_FOLDER))
        .flatMap(it -> pathOf(it).stream())
        .forEach(folders::add);
    Deque<Path> unread = new ArrayDeque<>();
    follow(text, List.of(), unread);
    for (Flag flag : flags) {
      pathOf(flag)
          .filter(this::add)
          .filter(
              any ->
                  flag.is(Role.FORCED_INCLUDE)
                      || (flag.isInput() && SourceNames.isSource(flag.name())))
          .ifPresent(unread::add);
      if (flag.is(Role.PRECOMPILED_MODULE)) {
        pathOf(flag).ifPresent(this::addModulesIn);
      }
      if (flag.is(Role.MACRO) && flag.value().matches("\\w+=[<\"].*[>\"]")) {
        follow("#include " + flag.value().replaceFirst("\\w+=", ""), List.of(), unread);
      }
    }
    while (!unread.isEmpty()) {
      Path header = unread.remove();
      follow(SourceFiles.read(header), List.of(requireNonNull(header.getParent())), unread);
    }
    List<Path> libraryFolders =
        flags.stream()
            .filter(it -> it.is(Role.LIBRARY_FOLDER))
            .flatMap(it -> pathOf(it).stream())
            .toList();
    for (String library : commands.stream().flatMap(it -> it.values(Role.LIBRARY)).toList()) {
      Stream.of("lib" + library + ".so", "lib" + library + ".a")
          .forEach(name -> find(name, libraryFolders));
    }
    List.copyOf(files).stream()
        .flatMap(file -> Libraries.companionsOf(file).stream())
        .forEach(this::add);
    // Files below one top folder keep their places relative to each other, for includes with "..".
    for (Path folder :
        Iterables.concat(
            usedFolders, Collections2.transform(files, it -> requireNonNull(it.getParent())))) {
      roots.merge(topOf(folder), folder, UsersTree::commonAncestor);
    }
  }

  /**
   * A test on copies of what its sources, which have this text, need. Nothing if that is too much
   * to copy.
   */
  public static Optional<InterestingnessTest> standAlone(InterestingnessTest test, String text) {
    if (test.command().isEmpty()) {
      return Optional.of(test);
    }
    Command command = test.command().get();
    UsersTree tree = new UsersTree(test.commands(), text);
    return tree.bytes > MOST_BYTES
        ? Optional.empty()
        : Optional.of(
            test.compiling(
                    tree.move(
                        test.isOfTools() ? command.changing(UsersTree::withoutFolders) : command))
                .withReference(
                    test.reference().map(good -> good.compiling(tree.move(good.command()))))
                .alsoCopying(tree.copies()));
  }

  /** The absolute path that a flag is or has as its value, if that is no part of the system. */
  private static Optional<Path> pathOf(Flag flag) {
    String value =
        flag.isInput()
            ? flag.name()
            : flag.option().value() == Option.Value.INPUT ? flag.value() : "";
    return Optional.of(value.substring(moduleNameIn(flag).length()))
        .filter(it -> it.startsWith("/") && !FamilyTable.isToolkitHeader(it + "/"))
        .map(it -> Path.of(it).normalize())
        .filter(it -> it.getNameCount() > 0 && !SourceNames.isOfTheSystem(it));
  }

  /** A path in a macro is private, and is only a string to a compiler unless it names a header. */
  private static Flag withoutFolders(Flag flag) {
    return flag.is(Role.MACRO) && !namesHeader(flag.value())
        ? flag.withValue(flag.value().replaceFirst("^(\\w+=\")/.*/([^/]+/?\")$", "$1$2"))
        : flag;
  }

  private static boolean namesHeader(String definition) {
    return definition.matches(".*\\.(h\\w*|inc|def)\"");
  }

  /** The part of a flag's value that names a module before the path of its file, or nothing. */
  private static String moduleNameIn(Flag flag) {
    return flag.is(Role.PRECOMPILED_MODULE)
        ? flag.value().substring(0, flag.value().indexOf("=/") + 1)
        : "";
  }

  /** A precompiled header is of no use away from its headers, and a build also names its source. */
  private static Command withoutPrecompiledHeader(Command command) {
    return command.dropping(
        flag ->
            pathOf(flag).filter(it -> it.toString().endsWith(".pch")).isPresent()
                && command.has(Role.FORCED_INCLUDE));
  }

  private void addModulesIn(Path folder) {
    Folders.namesIn(folder).stream()
        .filter(name -> name.endsWith(".pcm"))
        .forEach(name -> find(name, List.of(folder)));
  }

  private void follow(String text, List<Path> beside, Deque<Path> unread) {
    allText.append(text);
    List<Path> searched = ImmutableList.copyOf(Iterables.concat(beside, folders));
    INCLUDE
        .matcher(text)
        .results()
        .forEach(it -> find(Text.decode(it.group(1)), searched).ifPresent(unread::add));
    for (MatchResult use : NearbySources.FORTRAN_USE.matcher(text).results().toList()) {
      String module = Ascii.toLowerCase(use.group(1));
      Stream.of(".mod", ".smod")
          .forEach(ending -> find(module + ending, folders).ifPresent(unread::add));
    }
  }

  /** Takes the first file of this name in the folders. Returns it if it is new. */
  private Optional<Path> find(String name, List<Path> searched) {
    for (Path folder : name.startsWith("/") ? List.<Path>of() : searched) {
      Path file = folder.resolve(name).normalize();
      if (Files.isRegularFile(file)) {
        usedFolders.add(folder);
        return Optional.of(file).filter(this::add);
      }
    }
    return Optional.empty();
  }

  private boolean add(Path file) {
    long size = file.toFile().length();
    boolean isNew = Files.isRegularFile(file) && Files.isReadable(file) && files.add(file);
    bytes += isNew ? size : 0;
    return isNew;
  }

  private static Path topOf(Path folder) {
    return folder.getNameCount() == 0
        ? folder
        : folder.subpath(0, Math.min(2, folder.getNameCount()));
  }

  private static Path commonAncestor(Path one, Path other) {
    return other.startsWith(one) ? one : commonAncestor(requireNonNull(one.getParent()), other);
  }

  private String nameOf(Path folder) {
    Path top = topOf(folder);
    String number = Integer.toString(1 + List.copyOf(roots.keySet()).indexOf(top));
    return Path.of(FOLDER, number)
        .resolve(requireNonNull(roots.get(top)).relativize(folder))
        .toString();
  }

  private String nameOfFile(Path file) {
    return nameOf(requireNonNull(file.getParent())) + "/" + file.getFileName();
  }

  /** The path of each file, by its name in a test. */
  public Map<String, String> copies() {
    Map<String, String> copies = new TreeMap<>();
    files.forEach(file -> copies.put(nameOfFile(file), file.toString()));
    // A folder must be there even if its only part is to start a path such as ../a.h.
    // A zip file and a copy keep no empty folder, so it gets a second copy of some file.
    usedFolders.stream()
        .filter(folder -> files.stream().noneMatch(file -> file.startsWith(folder)))
        .forEach(
            folder -> copies.put(nameOf(folder) + "/.keep", files.iterator().next().toString()));
    return copies;
  }

  /** A command on the copies, without the folders and the macros that it has no use for. */
  public Command move(Command command) {
    boolean hasHeaders = INCLUDE.matcher(allText).find();
    boolean buildsModules =
        command.sources().stream().anyMatch(it -> it.endsWith(Bundle.INTERFACE));
    Command shorter =
        withoutPrecompiledHeader(command)
            .dropping(
                flag ->
                    (flag.is(Role.FOR_THE_BUILD) && !buildsModules)
                        || (flag.is(Role.MACRO) && !mayUse(flag.value(), hasHeaders))
                        || (flag.is(Role.INCLUDE_FOLDER, Role.LIBRARY_FOLDER)
                            && pathOf(flag).filter(it -> !usedFolders.contains(it)).isPresent()));
    for (Path folder : command.links() ? foldersOfSharedLibraries() : List.<Path>of()) {
      shorter = Linker.loadingFrom(shorter, nameOf(folder));
    }
    return shorter.editing(
        step -> {
          Set<Flag> seen = new HashSet<>();
          return step.changing(this::move)
              .dropping(flag -> flag.is(Role.INCLUDE_FOLDER) && !seen.add(flag));
        });
  }

  private List<Path> foldersOfSharedLibraries() {
    return files.stream()
        .filter(Libraries::isShared)
        .map(it -> requireNonNull(it.getParent()))
        .distinct()
        .toList();
  }

  /**
   * The system's headers are not read here. They look at reserved names, and a library's at any.
   * But a library is not configured with a string, which may be private, unless that names a
   * header.
   */
  private boolean mayUse(String definition, boolean hasHeaders) {
    String macro = definition.replaceFirst("(?s)[=(].*", "");
    boolean isString = definition.contains("\"") && !namesHeader(definition);
    return allText.indexOf(macro) >= 0
        || (hasHeaders
            && (macro.startsWith("_") || macro.equals("NDEBUG") || (!isString && hasLibrary())));
  }

  private boolean hasLibrary() {
    return INCLUDE
        .matcher(allText)
        .results()
        .map(it -> it.group(1))
        .anyMatch(
            name ->
                name.contains("/")
                    && files.stream()
                        .noneMatch(file -> file.endsWith(SourceNames.withoutFolder(name))));
  }

  private Flag move(Flag flag) {
    Optional<String> name =
        pathOf(flag)
            .flatMap(
                it ->
                    files.contains(it)
                        ? Optional.of(nameOfFile(it))
                        : Optional.of(it).filter(usedFolders::contains).map(this::nameOf));
    return name.map(it -> flag.isInput() ? Flag.input(it) : flag.withValue(moduleNameIn(flag) + it))
        .orElse(flag);
  }
}
