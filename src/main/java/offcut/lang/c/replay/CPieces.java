package offcut.lang.c.replay;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Location;
import offcut.lang.api.Constraints;
import offcut.lang.api.ProgramFile;
import offcut.lang.c.analysis.DirectiveRegion;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.include.OwnText;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.QualifiedNames;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.replay.Piece;
import offcut.toolchain.Compiler;
import offcut.toolchain.UsersFiles;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Targets;
import offcut.toolchain.message.SourceLine;

/** Finds the pieces of a source in C or C++. */
public final class CPieces {
  private static final int MOST_LOOPS = 8;

  /** A thread of a kernel that has one of these words cannot be run without the others. */
  private static final Pattern COOPERATES =
      Pattern.compile("__(shared__|shfl|sync|ballot|any|all|match|reduce)");

  private final Program program;
  private final CPiece.Harness device;
  private final Function<Node, Location> locations;
  private final List<CPiece> pieces = new ArrayList<>();

  /** The harness is the one that runs code on the program's device, if it has one. */
  private CPieces(Program program, CPiece.Harness device, Function<Node, Location> locations) {
    this.program = program;
    this.device = device;
    this.locations = locations;
  }

  /** Those in a source and in the user's headers that it includes. */
  public static List<Piece> of(ProgramFile file) throws InterruptedException {
    Compiler compiler = file.alone();
    Command command = compiler.command();
    Constraints constraints = new Constraints(command.isCpp(), true, true, true);
    OwnText own = OwnText.of(compiler, file.text(), constraints);
    UsersFiles files = new UsersFiles(file.compiler().command());
    Function<Node, Location> locations =
        node -> {
          SourceLine line = own.lineAt(node.start());
          String function =
              FunctionDecl.around(node)
                  .map(it -> QualifiedNames.of(it.outermost().node()))
                  .orElse("");
          return new Location(files.nameOf(line.file()), line.line(), function);
        };
    CPiece.Harness device =
        switch (Targets.model(command).filter(any -> file.usesDevice()).orElse("")) {
          case "CUDA" -> CPiece.Harness.CUDA;
          case "HIP" -> CPiece.Harness.HIP;
          case "OpenMP" -> CPiece.Harness.OPENMP;
          case "OpenACC" -> CPiece.Harness.OPENACC;
          default -> CPiece.Harness.HOST;
        };
    return List.copyOf(
        new CPieces(new Program(own.source(), constraints), device, locations).find());
  }

  /** For the list of passes: the edits that record each piece. */
  public static Stream<Edit> instrumentations(Program program) {
    return new CPieces(program, CPiece.Harness.HOST, node -> new Location("", 0, ""))
        .find().stream()
            .filter(CPiece::isPossible)
            .map(piece -> new Recorder(piece, piece.slots().all).instrumentation());
  }

  private List<CPiece> find() {
    List<Node> offloaded = Regions.outermost(program, DirectiveRegion::offloads);
    List<Node> parallel =
        Regions.outermost(program, it -> it.name().isConcurrent()).stream()
            .filter(region -> offloaded.stream().noneMatch(region::overlaps))
            .toList();
    for (Node region : Iterables.concat(offloaded, parallel)) {
      add(region, Piece.Sort.REGION, CPiece.Harness.HOST);
      addBodies(region, offloaded.contains(region) ? device : CPiece.Harness.HOST);
    }
    if (pieces.isEmpty() && !device.isKernel()) {
      loops().forEach(loop -> add(loop, Piece.Sort.LOOP, CPiece.Harness.HOST));
    }
    program
        .ownCode()
        .functions()
        .filter(it -> it.body().isPresent() && !it.declaration().isAnyOf("constexpr", "consteval"))
        .sorted(comparingInt(it -> it.node().size()))
        .forEach(this::addFunction);
    return pieces;
  }

  private void add(Node code, Piece.Sort sort, CPiece.Harness harness) {
    pieces.add(new CPiece(program, code, sort, harness, locations.apply(code)));
  }

  /** The bodies of the innermost loops. */
  private void addBodies(Node code, CPiece.Harness harness) {
    for (Node loop : code.subtree(Kind.LOOP).toList()) {
      Node body = loop.last();
      if (!loop.startsWith("do")
          && body.subtree().noneMatch(it -> it.is(Kind.LOOP, Kind.CONSTRUCT))) {
        add(body, Piece.Sort.BODY, harness);
      }
    }
  }

  private void addFunction(FunctionDecl function) {
    Node body = function.body().orElseThrow();
    if (!function.declaration().attributes("global").isEmpty()) {
      if (device.isKernel() && !launchesOf(body, program).isEmpty()) {
        add(body, Piece.Sort.LAUNCH, device);
      }
      if (device.isKernel() && !COOPERATES.matcher(body.text()).find()) {
        add(body, Piece.Sort.BODY, device);
      }
    } else if (device.isKernel()) {
      if (!function.declaration().attributes("device").isEmpty()) {
        add(body, Piece.Sort.FUNCTION, device);
      } else if (!function.isMain()
          && body.subtree().noneMatch(it -> it.is(Kind.LAUNCH, Kind.LAMBDA))) {
        add(body, Piece.Sort.FUNCTION, CPiece.Harness.HOST);
      }
    } else {
      // A library may run any function that has no directive in a region of its own.
      if (device != CPiece.Harness.HOST
          && body.find(Kind.CONSTRUCT).isEmpty()
          && !function.isMain()) {
        add(body, Piece.Sort.FUNCTION, device);
      }
      add(body, Piece.Sort.FUNCTION, CPiece.Harness.HOST);
    }
  }

  /** The launches in a file of the kernel that has this body. */
  static List<Node> launchesOf(Node body, Program program) {
    Optional<String> name =
        FunctionDecl.around(body).flatMap(FunctionDecl::name).map(it -> it.last().word(0));
    return program
        .nodes(Kind.LAUNCH)
        .filter(
            launch ->
                launch.first().is(Kind.NAME)
                    && name.equals(Optional.of(launch.first().last().word(0))))
        .toList();
  }

  /**
   * The loops that call nothing of the program's. An optimiser has the most to do where there is
   * the most arithmetic on arrays.
   */
  private List<Node> loops() {
    List<Node> loops =
        program
            .ownCode()
            .nodes(Kind.LOOP)
            .filter(
                loop ->
                    !CodeEdits.mentions(
                        loop, program, it -> it.role() == Role.FUNCTION && !it.isMember()))
            .toList();
    return Regions.notNested(loops).stream()
        .sorted(Comparator.comparingLong(loop -> -loop.subtree(Kind.SUBSCRIPT).count()))
        .limit(MOST_LOOPS)
        .toList();
  }
}
