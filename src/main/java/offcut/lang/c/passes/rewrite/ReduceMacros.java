package offcut.lang.c.passes.rewrite;

import static offcut.lang.c.edit.CodeEdits.editEach;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;
import offcut.search.Cancellation;

/** The macros of a program, and edits that expand or drop them. */
public final class ReduceMacros {
  private final Tokens tokens;
  private final ListMultimap<String, Node> definitions = ArrayListMultimap.create();
  private final ListMultimap<String, Node> undefinitions = ArrayListMultimap.create();
  private final ListMultimap<String, Integer> uses = ArrayListMultimap.create();

  /** The macros that have {@code ##} in their bodies. */
  private final Set<String> pasting = new HashSet<>();

  private final Set<String> words = new HashSet<>();

  /** The tokens of directives other than pragmas. Uses of macros in them are not expanded. */
  private final BitSet unexpanded = new BitSet();

  public ReduceMacros(Program program) {
    tokens = program.tokens();
    BitSet macroNames = new BitSet();
    for (Node line : program.nodes(Kind.DIRECTIVE).toList()) {
      String directive = line.word(1);
      if (!directive.equals("pragma")) {
        unexpanded.set(line.firstToken(), line.endToken());
      }
      if (directive.equals("define") || directive.equals("undef")) {
        (directive.equals("define") ? definitions : undefinitions).put(line.word(2), line);
        macroNames.set(line.firstToken() + 2);
        if (line.spelling().contains(" ## ")) {
          pasting.add(line.word(2));
        }
      }
    }
    for (int i = 0; i < tokens.count() && !definitions.isEmpty(); i++) {
      words.add(tokens.spelling(i));
      if (!macroNames.get(i) && definitions.containsKey(tokens.spelling(i))) {
        uses.put(tokens.spelling(i), i);
      }
    }
  }

  public static Stream<Edit> drop(Program program) {
    return new ReduceMacros(program).definitions.values().stream().map(Edit::delete);
  }

  /** Expands a macro's uses by one step, and deletes its definition. */
  public static Stream<Edit> expand(Program program) {
    ReduceMacros macros = new ReduceMacros(program);
    return macros.definitions.values().stream()
        .filter(line -> macros.uses.containsKey(line.word(2)))
        .map(line -> macros.expandUses(line).and(Edit.delete(line)));
  }

  /** Expands each macro that has one definition by one step, and drops those with no use left. */
  public Edit expandAll() {
    return editEach(definitions.keySet(), this::expandOrDrop);
  }

  /** Expands by one step each macro whose only definition is wanted, and keeps the definitions. */
  public Edit expandUses(Predicate<Node> wanted) {
    return Edit.all(
        Multimaps.asMap(definitions).values().stream()
            .filter(lines -> lines.size() == 1 && wanted.test(lines.get(0)))
            .map(lines -> expandUses(lines.get(0))));
  }

  private Edit expandOrDrop(String name) {
    List<Node> lines = definitions.get(name);
    if (!uses.containsKey(name) && mayBeFormed(name)) {
      return Edit.NONE;
    }
    if (!uses.containsKey(name)) {
      return editEach(lines, Edit::delete).and(editEach(undefinitions.get(name), Edit::delete));
    }
    return lines.size() == 1 ? expandUses(lines.get(0)) : Edit.NONE;
  }

  /** Whether {@code ##} may form a name that nothing spells, from a start that something does. */
  private boolean mayBeFormed(String name) {
    return pasting.stream().anyMatch(uses::containsKey)
        && IntStream.range(1, name.length())
            .anyMatch(end -> words.contains(name.substring(0, end)));
  }

  /**
   * Whether a macro hands an argument on to one that pastes it. The preprocessor expands that
   * argument first, so it must be expanded before this use is.
   */
  private boolean waitsForArgument(Node line, int use) {
    boolean handsOn =
        IntStream.range(line.firstToken() + 3, line.endToken())
            .anyMatch(i -> pasting.contains(tokens.spelling(i)));
    return handsOn
        && IntStream.range(use + 2, tokens.next(use + 1))
            .anyMatch(i -> definitions.containsKey(tokens.spelling(i)));
  }

  /** Expands the uses between a {@code #define} line and the next {@code #undef} of its macro. */
  private Edit expandUses(Node line) {
    Cancellation.check();
    int name = line.firstToken() + 2;
    boolean takesArguments =
        tokens.spelling(name + 1).equals("(") && tokens.start(name + 1) == tokens.end(name);
    int body = takesArguments ? tokens.next(name + 1) : name + 1;
    List<String> parameters = takesArguments ? arguments(name + 1) : List.of();
    List<Integer> undefs = Lists.transform(undefinitions.get(line.word(2)), Node::firstToken);
    int undefined = after(name, undefs).stream().findFirst().orElse(tokens.count());
    List<Edit> edits = new ArrayList<>();
    for (int use : after(name, uses.get(line.word(2)))) {
      if (use >= undefined) {
        break;
      }
      boolean hasArguments = tokens.spelling(use + 1).equals("(") && tokens.opensGroup(use + 1);
      if (!unexpanded.get(use)
          && (!takesArguments || (hasArguments && !waitsForArgument(line, use)))) {
        int last = takesArguments ? tokens.next(use + 1) - 1 : use;
        Map<String, String> values =
            takesArguments ? bind(parameters, arguments(use + 1)) : Map.of();
        String expansion = substitute(body, line.endToken() - 1, values);
        edits.add(Edit.replace(Span.of(tokens.start(use), tokens.end(last)), expansion));
      }
    }
    return Edit.all(edits.stream());
  }

  private static List<Integer> after(int token, List<Integer> sorted) {
    int found = Collections.binarySearch(sorted, token);
    return sorted.subList(found >= 0 ? found + 1 : -found - 1, sorted.size());
  }

  /** Splits at the commas outside parentheses. The preprocessor ignores other brackets. */
  private List<String> arguments(int open) {
    List<String> arguments = new ArrayList<>();
    StringBuilder argument = new StringBuilder();
    int depth = 0;
    for (int i = open + 1; i < tokens.next(open) - 1; i++) {
      String word = tokens.spelling(i);
      depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
      if (depth == 0 && word.equals(",")) {
        arguments.add(argument.toString().strip());
        argument.setLength(0);
      } else {
        argument.append(tokens.end(i - 1) < tokens.start(i) ? " " : "").append(word);
      }
    }
    arguments.add(argument.toString().strip());
    return arguments;
  }

  private static Map<String, String> bind(List<String> parameters, List<String> arguments) {
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < parameters.size(); i++) {
      String name = parameters.get(i).replace("...", "").strip();
      List<String> rest = arguments.subList(Math.min(i, arguments.size()), arguments.size());
      boolean variadic = parameters.get(i).endsWith("...");
      values.put(
          variadic && name.isEmpty() ? "__VA_ARGS__" : name,
          variadic ? String.join(", ", rest) : rest.stream().findFirst().orElse(""));
    }
    return values;
  }

  /** A macro's body with its parameters replaced, and {@code #} and {@code ##} applied. */
  private String substitute(int from, int to, Map<String, String> values) {
    StringBuilder text = new StringBuilder();
    for (int i = from; i < to; i++) {
      String word = tokens.spelling(i);
      String value = values.getOrDefault(word, word);
      String before = tokens.spelling(i - 1);
      if (word.equals("##") || (word.equals("#") && values.containsKey(tokens.spelling(i + 1)))) {
        continue;
      }
      boolean adjacent =
          before.equals("##")
              || (tokens.end(i - 1) == tokens.start(i)
                  && !values.containsKey(word)
                  && !values.containsKey(before));
      text.append(adjacent ? "" : " ").append(before.equals("#") ? stringize(value) : value);
    }
    return text.toString().strip();
  }

  private static String stringize(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
