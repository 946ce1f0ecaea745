package offcut.lang.c.place;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.core.Location;
import offcut.exec.ParallelExecutor;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.QualifiedNames;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.marker.LineMap;
import offcut.toolchain.UsersFiles;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.job.DeviceCode;
import offcut.toolchain.message.FaultClues;
import offcut.toolchain.message.SourceLine;

/**
 * Finds the place of a failure in a preprocessed program, and the functions around it.
 *
 * <p>The evidence gets better as the run goes on. First there is the failure's output, or for a
 * missing symbol the device's code that uses it. Then a function may turn out to fail alone.
 */
public final class Places {
  /** A function, with the first and last line of its definition. */
  private record Extent(FunctionDecl function, String file, int first, int last) {}

  /** A function of the user's, with its first and last line. */
  record UsersFunction(String name, String file, int first, int last) {
    boolean holds(SourceLine line) {
      return line.file().equals(file) && first <= line.line() && line.line() <= last;
    }
  }

  private final Program program;
  private final LineMap lines;
  private final UsersFiles files;
  private final FaultClues clues;
  private final Future<DeviceCode> deviceCode;

  /** By the last name of their file, since tools spell a file's folder in different ways. */
  private final ListMultimap<String, Extent> extents = ArrayListMultimap.create();

  /** The line at fault, and then those of its callers. */
  private List<SourceLine> stack;

  /** Whether the stack starts at the very statement, and not just at its function or region. */
  private boolean isExact;

  /** The lines are those of the source of which the program's is an edit. */
  public Places(
      Program program,
      LineMap lines,
      UsersFiles files,
      FaultClues clues,
      Future<DeviceCode> deviceCode)
      throws InterruptedException {
    this.program = program;
    this.lines = lines;
    this.files = files;
    this.clues = clues;
    this.deviceCode = deviceCode;
    for (FunctionDecl function : program.functions().filter(it -> it.body().isPresent()).toList()) {
      SourceLine first = lineOf(function.node());
      int last = lineAt(function.node().end() - 1).line();
      extents.put(
          SourceNames.withoutFolder(first.file()),
          new Extent(function, first.file(), first.line(), last));
    }
    Optional<String> symbol = clues.missingSymbol();
    stack = symbol.isPresent() ? deviceCode().stackOfUse(symbol.get()) : clues.lines();
    isExact =
        !stack.isEmpty()
            && !stack.get(0).file().isEmpty()
            && extentsAt(stack.get(0)).stream()
                .findFirst()
                .filter(
                    it ->
                        lineOf(it.function.outermost().body().orElseThrow()).line()
                            < stack.get(0).line())
                .isPresent();
  }

  public Program program() {
    return program;
  }

  public FaultClues clues() {
    return clues;
  }

  public DeviceCode deviceCode() throws InterruptedException {
    return ParallelExecutor.await(deviceCode);
  }

  /** Whether {@link #deviceCode} would return at once. */
  public boolean hasDeviceCode() {
    return deviceCode.isDone();
  }

  public SourceLine lineOf(Node node) {
    return lineAt(node.start());
  }

  private SourceLine lineAt(int offset) {
    return lines.at(program.source().originalOffset(offset).orElse(0));
  }

  /** The functions that hold a line, innermost first. A line with no file is that of a region. */
  private List<Extent> extentsAt(SourceLine line) {
    boolean isRegion = line.file().isEmpty();
    Collection<Extent> candidates =
        isRegion ? extents.values() : extents.get(SourceNames.withoutFolder(line.file()));
    return candidates.stream()
        .filter(it -> it.first <= line.line() && line.line() <= it.last)
        .filter(
            it ->
                isRegion
                    ? hasDirectiveOn(it.function, line.line())
                    : mayBeSameFile(it.file, line.file()))
        .sorted(comparingInt(it -> it.function.node().size()))
        .toList();
  }

  private boolean hasDirectiveOn(FunctionDecl function, int line) {
    return function
        .node()
        .subtree(Kind.CONSTRUCT)
        .anyMatch(it -> it.startsWith("target") && lineOf(it).line() == line);
  }

  /** A tool may leave out the start of a path, but two folders that both name must agree. */
  private static boolean mayBeSameFile(String one, String other) {
    Path first = Path.of(one).normalize();
    Path second = Path.of(other.replaceFirst("^(\\.{0,2}/)+", "")).normalize();
    return first.getNameCount() == 1
        || first.endsWith(second)
        || second.endsWith(first.subpath(0, first.getNameCount()))
        || first.toString().endsWith(second.toString());
  }

  /** The functions on the stack, and then those of the user's that the output names. */
  public List<FunctionDecl> pointedTo() {
    Stream<FunctionDecl> onStack =
        stack.stream().flatMap(line -> extentsAt(line).stream()).map(Extent::function);
    return Stream.concat(onStack, named()).distinct().toList();
  }

  private Stream<FunctionDecl> named() {
    return ownFunctions()
        .filter(
            it -> it.name().filter(name -> clues.namesFunction(name.last().word(0))).isPresent());
  }

  private Stream<FunctionDecl> ownFunctions() {
    return program.functions().filter(it -> it.body().isPresent() && isOwn(it));
  }

  private boolean isOwn(FunctionDecl function) {
    return !program.source().isLibrary(function.node());
  }

  /**
   * The user's functions and lambdas: those that the place calls, level by level, and then the
   * rest.
   */
  public List<FunctionDecl> ownByNearness() {
    Set<FunctionDecl> reached = reach(pointedTo(), this::callees);
    ownFunctions().sorted(comparingInt(it -> it.node().size())).forEach(reached::add);
    return List.copyOf(reached);
  }

  /** The user's functions at the place, and then their callers, level by level. */
  public List<FunctionDecl> pointedToAndCallers() {
    return List.copyOf(
        reach(pointedTo().stream().map(FunctionDecl::outermost).toList(), this::callers));
  }

  private Set<FunctionDecl> reach(
      List<FunctionDecl> start, Function<FunctionDecl, Stream<FunctionDecl>> step) {
    Set<FunctionDecl> reached = new LinkedHashSet<>();
    Deque<FunctionDecl> queue = new ArrayDeque<>(start);
    while (!queue.isEmpty()) {
      FunctionDecl next = queue.remove();
      if (next.body().isPresent() && isOwn(next) && reached.add(next)) {
        step.apply(next).forEach(queue::add);
      }
    }
    return reached;
  }

  private Stream<FunctionDecl> callees(FunctionDecl function) {
    Stream<FunctionDecl> called =
        function
            .node()
            .subtree(Kind.PART)
            .flatMap(part -> program.names().meanings(part).stream())
            .distinct()
            .flatMap(it -> CodeEdits.functionsOf(it).stream());
    return Stream.concat(
        function.node().subtree(Kind.LAMBDA).flatMap(it -> FunctionDecl.of(it).stream()), called);
  }

  private Stream<FunctionDecl> callers(FunctionDecl function) {
    return program.names().declaredBy(function.node()).stream()
        .flatMap(symbol -> symbol.entity().uses().stream())
        .flatMap(use -> FunctionDecl.around(use).stream())
        .map(FunctionDecl::outermost);
  }

  /** The library's functions that have instructions of their own on the device. */
  public List<FunctionDecl> emittedFromLibrary() throws InterruptedException {
    return deviceCode().instructions().stream()
        .flatMap(instruction -> instruction.lines().stream().limit(1))
        .distinct()
        .flatMap(line -> extentsAt(line).stream().limit(1))
        .map(Extent::function)
        .distinct()
        .filter(function -> !isOwn(function))
        .toList();
  }

  /** Takes note that a function fails by itself. */
  public void blame(FunctionDecl culprit) throws InterruptedException {
    Predicate<SourceLine> isInside =
        line -> extentsAt(line).stream().anyMatch(it -> it.function.equals(culprit));
    if (stack.stream().anyMatch(isInside)
        && (isExact || !files.isUsers(lineOf(culprit.node()).file()))) {
      return;
    }
    boolean isUsers = files.isUsers(lineOf(culprit.node()).file());
    List<SourceLine> callers =
        isUsers
            ? List.of()
            : deviceCode().stackOfFirst(it -> it.lines().stream().limit(1).anyMatch(isInside));
    isExact = !isUsers && !callers.isEmpty();
    stack =
        isExact
            ? callers
            : Stream.concat(
                    Stream.of(
                        stack.stream()
                            .filter(isInside)
                            .findFirst()
                            .orElse(lineOf(culprit.name().orElse(culprit.node())))),
                    stack.stream())
                .toList();
  }

  /** Whether the evidence has a line or the name of a function, and not just those of a region. */
  public boolean pointsIntoFunction() {
    return stack.isEmpty()
        ? named().findAny().isPresent()
        : !stack.get(0).file().isEmpty() && !extentsAt(stack.get(0)).isEmpty();
  }

  UsersFiles files() {
    return files;
  }

  /**
   * Whether the location is a statement of the user's, and not just a function or a library's line.
   */
  public boolean isExact() {
    return isExact
        && stack.stream()
            .anyMatch(line -> lines.fileNamed(line.file()).filter(files::isUsers).isPresent());
  }

  /**
   * Whether the stack starts at a line that names the missing symbol, plainly or as it is mangled.
   */
  boolean isAtUseOfSymbol() {
    String symbol = clues.missingSymbol().orElse("");
    return !symbol.isEmpty()
        && !stack.isEmpty()
        && extentsAt(stack.get(0)).stream()
            .flatMap(it -> it.function.node().subtree(Kind.CALL))
            .filter(call -> lineOf(call).line() == stack.get(0).line())
            .map(call -> call.word(0))
            .anyMatch(
                name -> symbol.equals(name) || symbol.startsWith("_Z" + name.length() + name));
  }

  /**
   * Whether the stack starts at the line of an error or of the parser's crash, and that is no
   * directive's.
   */
  boolean isAtError() {
    return clues.namesStatement()
        && !stack.isEmpty()
        && clues.lines().indexOf(stack.get(0)) == 0
        && extentsAt(stack.get(0)).stream()
            .noneMatch(it -> hasDirectiveOn(it.function, stack.get(0).line()));
  }

  /** The named functions in the user's files, which outlive the program's tree. */
  List<UsersFunction> usersFunctions() {
    Map<String, Boolean> isUsers = new HashMap<>();
    return extents.values().stream()
        .filter(
            it ->
                isUsers.computeIfAbsent(it.file, files::isUsers)
                    && it.function.outermost().equals(it.function))
        .map(
            it ->
                new UsersFunction(
                    QualifiedNames.of(it.function.node()), it.file, it.first, it.last))
        .toList();
  }

  /**
   * The innermost line of the stack that is the user's, or else the function that the output names.
   */
  public Optional<Location> location() {
    List<Location> all = new ArrayList<>();
    List<Location> users = new ArrayList<>();
    for (SourceLine line :
        Iterables.concat(stack, named().map(it -> lineOf(it.name().orElseThrow())).toList())) {
      Optional<Extent> extent = extentsAt(line).stream().findFirst();
      String file = extent.map(Extent::file).or(() -> lines.fileNamed(line.file())).orElse("");
      if (!file.isEmpty()) {
        Location location =
            new Location(
                files.nameOf(file),
                line.line(),
                extent.map(it -> QualifiedNames.of(it.function.outermost().node())).orElse(""));
        (files.isUsers(file) ? users : all).add(location);
      }
    }
    return Stream.concat(users.stream(), all.stream()).findFirst();
  }
}
