package offcut.lang.c.replay;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Span;
import offcut.core.Text;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.include.StandardHeaders;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.QualifiedNames;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * What a replay needs of its piece's file: the declarations and macros that it names, in their
 * namespaces and under their conditions, and the language's own headers if it names anything else.
 */
final class NeededDeclarations {
  private static final Pattern WORD = Pattern.compile("(?<![.\\w])[A-Za-z_]\\w*");

  /** A replay has the header for these, or its compiler knows them with none. */
  private static final Pattern KNOWN =
      Pattern.compile(
          "__.*|printf|std|(thread|block)Idx|(block|grid)Dim|dim3|(cuda|hip)DeviceSynchronize|atomic[A-Z].*");

  private final Program program;
  private final Node piece;
  private final SetMultimap<String, Node> declaring = LinkedHashMultimap.create();
  private final Set<Node> needed = new HashSet<>();

  NeededDeclarations(Program program, Node piece) {
    this.program = program;
    this.piece = piece;
    program
        .symbols(Role.values())
        .filter(symbol -> symbol.entity().isGlobal() && symbol.role() != Role.NAMESPACE)
        .forEach(
            symbol ->
                declaring.put(symbol.entity().name(), CodeEdits.topLevelAround(symbol.node())));
    program
        .nodes(Kind.DIRECTIVE)
        .filter(line -> line.word(1).equals("define") && !isGuard(line))
        .forEach(line -> declaring.put(line.word(2), line));
  }

  /** The text that goes before some code, which declares these names anew. */
  String of(String code, Set<String> own) {
    Set<String> seen = Sets.newHashSet(Iterables.concat(own, List.of("main", "replay")));
    Set<String> words = new HashSet<>();
    String text = "";
    for (int before = -1; before != needed.size(); ) {
      before = needed.size();
      WORD.matcher(code + "\n" + text).results().map(MatchResult::group).forEach(words::add);
      words.stream().filter(seen::add).forEach(word -> needed.addAll(declaring.get(word)));
      text = write(program.tree().root().children());
    }
    List<String> unknown =
        words.stream()
            .filter(
                word ->
                    program.names().undeclared().contains(word)
                        && !own.contains(word)
                        && !KNOWN.matcher(word).matches())
            .toList();
    for (String scope = QualifiedNames.scopeOf(piece);
        !scope.isEmpty();
        scope = scope.replaceFirst("\\w*::$", "")) {
      String name = scope.replaceFirst("::$", "");
      text +=
          text.contains("namespace " + name.replaceFirst(".*::", "") + " {")
              ? "using namespace " + name + ";\n"
              : "";
    }
    return headersFor(unknown, words.contains("std")) + text;
  }

  private boolean hasUsing(String namespace) {
    return program
        .nodes(Kind.USING)
        .anyMatch(using -> using.spelling().startsWith("using namespace " + namespace + " "));
  }

  /**
   * The user's own, unless the maths library has all these names. Another library may have brought
   * that in.
   */
  private String headersFor(List<String> names, boolean usesStd) {
    if (!usesStd
        && names.stream()
            .allMatch(name -> PlainCalls.isMaths(name) && !name.matches("min|max|l*abs"))) {
      return names.isEmpty() ? "" : "#include <math.h>\n";
    }
    boolean usesCppLibrary = usesStd || hasUsing("std");
    Stream<String> users =
        program
            .nodes(Kind.DIRECTIVE)
            .filter(line -> line.word(1).equals("include") && line.word(2).startsWith("<"))
            .map(line -> line.text().strip())
            .filter(line -> StandardHeaders.isOfLanguage(line) && !line.contains("stdio"))
            .filter(line -> usesCppLibrary || !StandardHeaders.isOfCppLibrary(line));
    Stream<String> usual =
        Stream.of(
            "#include <math.h>", usesCppLibrary ? "#include <algorithm>" : "#include <stdlib.h>");
    return Stream.concat(users, usual).distinct().collect(joining("\n", "", "\n"))
        + (hasUsing("std") ? "using namespace std;\n" : "");
  }

  /** The needed ones among some declarations. A group of lines with none of those is left out. */
  private String write(List<Node> declarations) {
    Deque<Group> groups = new ArrayDeque<>(List.of(new Group("")));
    for (Node node : declarations) {
      String line = node.is(Kind.DIRECTIVE) ? node.spelling().strip() : "";
      if (line.matches("# (if\\w*|pragma omp (begin )?declare[ _]target$).*")) {
        groups.push(new Group(isGuard(node) ? "" : lineOf(node)));
      } else if (line.matches("# (endif|pragma omp end declare[ _]target).*")
          && groups.size() > 1) {
        Group group = groups.pop();
        if (group.isNeeded) {
          groups
              .element()
              .add(group.opening + group.text + (group.opening.isEmpty() ? "" : lineOf(node)));
        }
      } else if (line.startsWith("# el")) {
        groups.element().text.append(lineOf(node));
      } else {
        groups.element().add(needed.contains(node) ? lineOf(node) : inside(node));
      }
    }
    return groups.getLast().text.toString();
  }

  /** What stands between a conditional or a {@code declare target}, and its end. */
  private static final class Group {
    final String opening;
    final StringBuilder text = new StringBuilder();
    boolean isNeeded;

    Group(String opening) {
      this.opening = opening;
    }

    void add(String declarations) {
      text.append(declarations);
      isNeeded |= !declarations.isEmpty();
    }
  }

  private static String lineOf(Node node) {
    return Text.withoutLineMarkers(node.text()).strip() + "\n";
  }

  /** A namespace or a linkage block with what is needed of it. */
  private String inside(Node node) {
    String members = node.is(Kind.NAMESPACE, Kind.LINKAGE) ? write(node.items(Kind.MEMBERS)) : "";
    return members.isEmpty()
        ? ""
        : program.source().text(Span.of(node.start(), node.last().start())).strip()
            + " {\n"
            + members
            + "}\n";
  }

  /** Whether a line is the {@code #ifndef} or the {@code #define} of a header's guard. */
  private static boolean isGuard(Node line) {
    int first = line.word(1).equals("define") ? -4 : 0;
    String name = line.word(2);
    return IntStream.range(first, first + 8)
        .mapToObj(line::word)
        .toList()
        .equals(List.of("#", "ifndef", name, "\n", "#", "define", name, "\n"));
  }
}
