package offcut.lang.c.replay;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import offcut.core.Edit;
import offcut.core.Text;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.replay.Piece;

/** Makes a piece record its slots, with the macros of record.h. */
record Recorder(CPiece piece, List<Slot> slots) {
  /**
   * The numbers that a launch records after its slots. The size of its shared memory follows them.
   */
  static final List<String> GEOMETRY =
      Text.words("gridDim.x gridDim.y gridDim.z blockDim.x blockDim.y blockDim.z");

  private static final String IS_FIRST_THREAD =
      "!(threadIdx.x | threadIdx.y | threadIdx.z | blockIdx.x | blockIdx.y | blockIdx.z)";

  /** Without its directives the source runs on the host, where all its data then is. */
  String text() {
    Program program = piece.program();
    String mode =
        (piece.harness().isKernel() ? "#define OFFCUT_ON_DEVICE\n" : "")
            + (piece.sort() == Piece.Sort.LAUNCH ? "#define OFFCUT_BY_LAUNCH\n" : "");
    return mode
        + Text.resource(Recorder.class, "record.h")
        + program
            .source()
            .apply(instrumentation().and(Regions.withoutDirectives(program.tree().root())))
            .text()
        + "\n"
        + Text.resource(Recorder.class, "record.c");
  }

  Edit instrumentation() {
    List<Map.Entry<Slot.Site, Integer>> sites = new ArrayList<>();
    for (int i = 0; i < slots.size(); i++) {
      for (Slot.Site site : slots.get(i).sites()) {
        sites.add(Map.entry(site, i));
      }
    }
    // Where two expressions start together, the outer one must be opened first.
    sites.sort(comparingInt(site -> -site.getKey().node().size()));
    StringBuilder entry = new StringBuilder();
    List<Edit> edits = new ArrayList<>();
    Set<Integer> entered = new HashSet<>();
    for (int row = 0; row < sites.size(); row++) {
      Slot.Site site = sites.get(row).getKey();
      int slot = sites.get(row).getValue();
      if (!site.isAtEntry()) {
        edits.add(inPlace(site, row, slot));
      } else if (entered.add(slot)) {
        entry.append(atEntry(site, row, slot));
      }
    }
    String start = " OFFCUT_BEGIN(" + sites.size() + ")\n" + entry;
    Node code = piece.code();
    if (piece.sort() == Piece.Sort.LAUNCH) {
      start =
          " OFFCUT_BEGIN("
              + sites.size()
              + ")\nif ("
              + IS_FIRST_THREAD
              + ") {\n"
              + geometry()
              + entry
              + "}\n";
      CPieces.launchesOf(code, piece.program()).forEach(launch -> edits.add(around(launch)));
    }
    Edit frame =
        code.is(Kind.BLOCK)
            ? Edit.insert(code.start() + 1, start)
            : Edit.insert(code.start(), "{" + start);
    Edit end = code.is(Kind.BLOCK) ? Edit.NONE : Edit.insert(code.end(), "\n}");
    return frame.and(Edit.all(edits.stream())).and(end);
  }

  private String atEntry(Slot.Site site, int row, int number) {
    Slot slot = slots.get(number);
    String text = site.node().text();
    if (slot.sort() == Slot.Sort.TYPE || slot.isSetFirst()) {
      return "OFFCUT_BLANK("
          + number
          + ", "
          + (slot.sort() == Slot.Sort.TYPE ? "*(" + text + " *)0" : text)
          + ");\n";
    }
    // A constant need not have an address.
    String value =
        slot.sort() == Slot.Sort.CONSTANT ? "(__typeof__(" + text + "))(" + text + ")" : text;
    return "(void)OFFCUT_READ(" + row + ", " + number + ", 0, 0, " + value + ");\n";
  }

  private Edit inPlace(Slot.Site site, int row, int slot) {
    StringBuilder counters = new StringBuilder("(");
    int place = 0;
    for (String counter : site.counters()) {
      counters.append("offcut_at[" + row + "][" + place++ + "] = (int)(" + counter + "), ");
    }
    String macro = site.isChanged() ? "OFFCUT_WRITE(" : "OFFCUT_READ(";
    Edit edit =
        Edit.insert(
            site.node().start(),
            macro + row + ", " + slot + ", " + slots.get(slot).rank() + ", " + counters + "0), ");
    for (Node subscript : site.subscripts()) {
      edit =
          edit.and(Edit.insert(subscript.start(), "OFFCUT_INDEX(" + row + ", " + place++ + ", "))
              .and(Edit.insert(subscript.end(), ")"));
    }
    return edit.and(Edit.insert(site.node().end(), ")"));
  }

  private String geometry() {
    return IntStream.range(0, GEOMETRY.size())
        .mapToObj(
            i ->
                "OFFCUT_READ(0, "
                    + (slots.size() + i)
                    + ", 0, 0, (unsigned)"
                    + GEOMETRY.get(i)
                    + ");\n")
        .collect(joining());
  }

  private Edit around(Node launch) {
    List<Node> configuration = launch.items(Kind.LAUNCH_CONFIGURATION);
    String shared = configuration.size() > 2 ? configuration.get(2).text() : "0";
    return Edit.insert(
            launch.start(),
            "(offcut_launching(" + (slots.size() + GEOMETRY.size()) + ", " + shared + "), ")
        .and(Edit.insert(launch.end(), ", offcut_launched())"));
  }
}
