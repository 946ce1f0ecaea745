package offcut.lang.c.replay;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.include.StandardHeaders;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * What a piece of code needs of its program's file: directives, and the declarations that it names.
 */
final class NeededDeclarations {
  private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");

  private NeededDeclarations() {}

  /**
   * @param own names that the code declares anew, and whose old declarations must go
   */
  static String of(String code, Set<String> own, Program program) {
    SetMultimap<String, Node> declaring = LinkedHashMultimap.create();
    program
        .symbols(Role.values())
        .filter(symbol -> symbol.entity().isGlobal() && symbol.role() != Role.NAMESPACE)
        .forEach(
            symbol ->
                declaring.put(symbol.entity().name(), CodeEdits.topLevelAround(symbol.node())));
    Set<Node> unneeded = new LinkedHashSet<>(declaring.values());
    program
        .nodes(Kind.DECLARATION)
        .filter(node -> CodeEdits.topLevelAround(node).equals(node))
        .forEach(unneeded::add);
    program
        .nodes(Kind.DIRECTIVE)
        .filter(line -> line.word(1).equals("define"))
        .forEach(
            line -> {
              declaring.put(line.word(2), line);
              unneeded.add(line);
            });

    Set<String> seen = new HashSet<>(own);
    seen.add("main");
    Deque<String> texts = new ArrayDeque<>(List.of(code));
    while (!texts.isEmpty()) {
      WORD.matcher(texts.remove())
          .results()
          .map(MatchResult::group)
          .filter(seen::add)
          .flatMap(name -> declaring.get(name).stream())
          .filter(unneeded::remove)
          .forEach(needed -> texts.add(needed.text()));
    }
    boolean usesLibrary =
        seen.contains("std")
            || program.nodes(Kind.USING).anyMatch(using -> using.word(1).equals("namespace"));
    program
        .nodes(Kind.DIRECTIVE)
        .filter(
            line ->
                line.text().contains("stdio")
                    || (!usesLibrary && StandardHeaders.isOfCppLibrary(line.text())))
        .forEach(unneeded::add);
    return program.source().apply(CodeEdits.editEach(unneeded, Edit::delete)).text();
  }
}
