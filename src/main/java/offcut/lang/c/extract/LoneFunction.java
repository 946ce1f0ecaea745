package offcut.lang.c.extract;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.core.Text;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.CType;
import offcut.lang.c.types.Meanings;

/**
 * Writes one instantiation of a function or lambda so that it needs no other declaration of its
 * program. Its template's parameters become what they stand for. Its captures, and the fields and
 * global variables that it uses, become parameters. It returns nothing, so it can be a kernel.
 */
final class LoneFunction implements Boundary {
  private static final Pattern INLINING =
      Pattern.compile("\\b_*(always_inline|noinline|optnone|flatten)_*\\b");

  /**
   * The written function.
   *
   * @param heading the directives and attributes before it, which say how it is compiled
   * @param arguments the names of its parameters
   */
  record Written(String heading, String name, String parameters, String arguments, String body) {
    String definition(String before) {
      return before + heading + "void " + name + "(" + parameters + ") " + body + "\n";
    }

    String call() {
      return name + "(" + arguments + ");";
    }
  }

  private final Suspect suspect;
  private final Node function;
  private final Meanings meanings;
  private final TypeNames types;

  /**
   * The declaration of each parameter by its name, and the text of its uses by what it stands for.
   */
  private final Map<String, String> parameters = new LinkedHashMap<>();

  private final Map<String, String> uses = new HashMap<>();

  /** A clause takes a variable's name, and not {@code *name}. */
  private final boolean hasClauses;

  LoneFunction(Suspect suspect, StandIns standIns) {
    this.suspect = suspect;
    function = suspect.function().node();
    meanings = new Meanings(suspect.facts().program());
    hasClauses = body().find(Kind.CLAUSE).isPresent() || body().find(Kind.LAMBDA).isPresent();
    Stream<Node> localTypes =
        body().subtree().filter(it -> it.has(Kind.MEMBERS) || it.has(Kind.ENUMERATORS));
    types =
        new TypeNames(
            standIns,
            localTypes
                .flatMap(type -> type.child(Kind.NAME).stream())
                .map(Node::text)
                .collect(toImmutableSet()),
            suspect.facts().program());
  }

  private Node body() {
    return suspect.function().body().orElseThrow();
  }

  /** A name for it. A lambda has that of the function around it, and a library's could clash. */
  static String stemOf(Suspect suspect) {
    Source source = suspect.facts().program().source();
    return suspect
        .function()
        .outermost()
        .name()
        .filter(name -> !source.isLibrary(name))
        .map(name -> name.last().word(0).replaceFirst("^_+([A-Z]_)?", ""))
        .filter(name -> name.matches("(?!(operator|main)$)[A-Za-z]\\w*"))
        .orElse("body");
  }

  Written write(String name, Repairs repairs, Draft.Marks marks) {
    CodeWriter code = new CodeWriter(suspect.facts(), this, types, repairs, marks);
    String stores =
        body().parent().items(Kind.MEMBER_INITIALIZERS).stream()
            .map(code::asStore)
            .collect(joining());
    String body = "{" + stores + code.write(body()).substring(1);
    StringBuilder heading = new StringBuilder();
    for (Node child : function.children()) {
      if (child.is(Kind.DIRECTIVE)) {
        heading.append(code.write(child));
      } else if (child.is(Kind.ATTRIBUTE)) {
        Text.find(INLINING, child.text())
            .ifPresent(found -> heading.append("__attribute__((" + found.group(1) + ")) "));
      }
    }
    return new Written(
        heading.toString(),
        name,
        String.join(", ", parameters.values()),
        String.join(", ", parameters.keySet()),
        body);
  }

  @Override
  public boolean keeps(Symbol symbol) {
    return body().contains(symbol.part());
  }

  @Override
  public boolean keepsClosure(Node expression) {
    return meanings.of(expression).stream()
        .anyMatch(
            it ->
                keeps(it)
                    && it.first().node().items(Kind.INITIALIZER).stream()
                        .anyMatch(value -> value.is(Kind.LAMBDA)));
  }

  @Override
  public boolean storesResultOf(Node other) {
    return other.equals(function);
  }

  /**
   * What the function could change for its caller is passed by address, so that no store to it is
   * dead.
   */
  @Override
  public Optional<String> variable(Node use, String name, CType type) {
    Optional<Symbol> declared = meanings.of(use).stream().findFirst().map(Entity::first);
    boolean isParameter = declared.filter(it -> function.contains(it.part())).isPresent();
    if (isParameter && suspect.constants().containsKey(name)) {
      return Optional.ofNullable(suspect.constants().get(name));
    }
    Optional<CType> asDeclared =
        declared
            .filter(it -> it.entity().isLocal())
            .flatMap(it -> suspect.facts().typeOf(it.node()));
    boolean isValue =
        asDeclared
            .filter(
                it ->
                    !it.isReference()
                        && (isParameter
                            || (!it.isObject() && declared.get().declaration().isAnyOf("const"))))
            .isPresent();
    boolean isPassed =
        isValue || use.is(Kind.LITERAL) || type.isArray() || (type.isIndirect() && !isWritten(use));
    return Optional.of(
        uses.computeIfAbsent(
            name + " " + types.spell(type.value()), any -> parameter(name, type, isPassed)));
  }

  private static boolean isWritten(Node pointer) {
    return pointer.parent().is(Kind.ASSIGNMENT, Kind.POSTFIX)
        && pointer.parent().first().equals(pointer);
  }

  private String parameter(String stem, CType type, boolean isPassed) {
    String name = unused(stem);
    boolean isCpp = suspect.facts().program().constraints().cpp();
    if (isPassed || (hasClauses && !isCpp)) {
      parameters.put(name, types.declare(type.decayed(), name));
      return name;
    }
    parameters.put(
        name,
        types.declare(type.value().inside(hasClauses ? CType.REFERENCE : CType.POINTER), name));
    return hasClauses ? name : "*" + name;
  }

  /**
   * A parameter must not have the name of another, nor that of a variable in the outermost block.
   */
  private String unused(String stem) {
    Set<String> taken = new HashSet<>(parameters.keySet());
    body()
        .children()
        .forEach(
            item ->
                suspect
                    .facts()
                    .program()
                    .names()
                    .declaredBy(item)
                    .forEach(it -> taken.add(it.entity().name())));
    String name = stem;
    for (int i = 2; taken.contains(name); i++) {
      name = stem + i;
    }
    return name;
  }

  @Override
  public Optional<String> functionPointer(String result, String list) {
    String form = result + " (*%s)(" + list + ")";
    if (!uses.containsKey(form)) {
      String name = unused("use");
      uses.put(form, name);
      parameters.put(name, form.replace("%s", name));
    }
    return Optional.ofNullable(uses.get(form));
  }
}
