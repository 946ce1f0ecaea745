package offcut.lang.fortran.names;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/**
 * The names of a program's files. A name is looked for in the scopes around its use, from the
 * innermost out, and in each among its own declarations and then in the modules that it uses, with
 * their {@code only} lists and renames. Whether a module keeps a name private is not looked at.
 */
public final class Scopes {
  private static final Pattern GIVES_ATTRIBUTE =
      Pattern.compile(
          "dimension|allocatable|pointer|target|optional|external|parameter|common|save");

  /** A unit, a type or a block, or else the top of a file. */
  private record Scope(FortranFile file, Optional<Construct> construct) {
    List<Construct> body() {
      return construct.map(Construct::body).orElse(file.top());
    }
  }

  /** What a scope declares, and its {@code use} statements. */
  private record Table(Map<String, Declared> own, List<Statement> uses) {}

  private final Map<String, Scope> modules = new HashMap<>();
  private final Map<String, Declared> externals = new HashMap<>();
  private final Map<Object, Table> tables = new HashMap<>();

  public Scopes(List<FortranFile> files) {
    for (FortranFile file : files) {
      for (Construct unit : file.top()) {
        if (unit.isModule()) {
          modules.putIfAbsent(unit.name(), new Scope(file, Optional.of(unit)));
        } else if (unit.isProcedure()) {
          externals.putIfAbsent(
              unit.name(),
              new Declared(
                  unit.name(),
                  Declared.Sort.PROCEDURE,
                  file,
                  Optional.empty(),
                  List.of(unit.head())));
        }
      }
    }
  }

  /**
   * What a name in lower case means in a statement. Nothing for an intrinsic or an implicit name.
   */
  public Optional<Declared> find(String name, FortranFile file, Statement statement) {
    for (Scope scope : around(file, statement)) {
      Optional<Declared> found = find(name, scope, new HashSet<>());
      if (found.isPresent()) {
        boolean isExternal =
            found.get().sort() == Declared.Sort.OTHER && externals.containsKey(name);
        return isExternal ? external(name) : found;
      }
    }
    return Optional.empty();
  }

  /** The procedure of this name that stands outside any module. */
  public Optional<Declared> external(String name) {
    return Optional.ofNullable(externals.get(name));
  }

  /** A component of a variable of a derived type, or of one of its parent types. */
  public Optional<Declared> component(Declared variable, String name) {
    Optional<Declared> type =
        variable
            .derivedType()
            .flatMap(own -> find(own, variable.file(), variable.typing().orElseThrow()));
    for (Set<Declared> seen = new HashSet<>(); type.filter(seen::add).isPresent(); ) {
      Declared own = type.get();
      Declared found = tableOf(new Scope(own.file(), Optional.of(own.definition()))).own.get(name);
      if (found != null) {
        return Optional.of(found);
      }
      Statement head = own.statements().get(0);
      type =
          Text.find(Pattern.compile("extends \\( (\\w+)"), head.spelling(head.body()))
              .flatMap(parent -> find(parent.group(1), own.file(), head));
    }
    return Optional.empty();
  }

  /** Whether a name that is not declared is a variable there. */
  public boolean allowsImplicit(FortranFile file, Statement statement) {
    return around(file, statement).stream()
        .flatMap(scope -> scope.body().stream())
        .noneMatch(it -> it.head().is("implicitNone"));
  }

  /** The {@code use} statements, around one, of the modules that these files lack. */
  public List<Statement> foreignUses(FortranFile file, Statement statement) {
    return around(file, statement).stream()
        .flatMap(scope -> tableOf(scope).uses.stream())
        .filter(use -> use.neededUnits().noneMatch(modules::containsKey))
        .toList();
  }

  private static List<Scope> around(FortranFile file, Statement statement) {
    List<Scope> scopes = new ArrayList<>();
    Construct outermost = file.constructOf(statement);
    for (Optional<Construct> outer = Optional.of(outermost);
        outer.isPresent();
        outer = file.parentOf(outermost)) {
      outermost = outer.get();
      if (outermost.isUnit() || outermost.head().keyword().matches("block|associate")) {
        scopes.add(new Scope(file, outer));
      }
    }
    // Without a first statement, a main program's own procedures stand after its contains.
    int start = outermost.head().start();
    if (!outermost.isUnit()
        || file.top().stream()
            .anyMatch(it -> it.head().keyword().equals("contains") && it.head().start() < start)) {
      scopes.add(new Scope(file, Optional.empty()));
    }
    return scopes;
  }

  private Optional<Declared> find(String name, Scope scope, Set<List<Object>> visited) {
    Table table = tableOf(scope);
    if (table.own.containsKey(name) || !visited.add(List.of(table.uses, name))) {
      return Optional.ofNullable(table.own.get(name));
    }
    for (Statement use : table.uses) {
      Optional<Declared> found =
          use.neededUnits()
              .map(modules::get)
              .filter(Objects::nonNull)
              .findFirst()
              .flatMap(
                  module -> nameInModule(name, use).flatMap(there -> find(there, module, visited)));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** What a module calls the thing that a {@code use} statement makes known by this name. */
  private static Optional<String> nameInModule(String name, Statement use) {
    boolean isHidden = use.tokens().stream().anyMatch("only"::equalsIgnoreCase);
    for (Phrase item : use.body().children("item")) {
      String there = use.word(item.end() - 1);
      if (use.word(item.first()).equals(name)) {
        return Optional.of(there);
      }
      isHidden |= there.equals(name);
    }
    return isHidden ? Optional.empty() : Optional.of(name);
  }

  private Table tableOf(Scope scope) {
    return tables.computeIfAbsent(
        scope.construct.<Object>map(Construct::head).orElse(scope.file), any -> read(scope));
  }

  private static Table read(Scope scope) {
    ListMultimap<String, Statement> declaring = LinkedListMultimap.create();
    List<Statement> uses = new ArrayList<>();
    Optional<Statement> head = scope.construct.map(Construct::head);
    head.filter(it -> it.keyword().equals("associate"))
        .ifPresent(
            it ->
                it.body()
                    .child("arguments")
                    .orElseThrow()
                    .children("argument")
                    .forEach(pair -> declaring.put(it.word(pair.first()), it)));
    for (Construct construct : scope.body()) {
      Statement statement = construct.head();
      if (statement.is("use")) {
        uses.add(statement);
      } else if (statement.keyword().matches("interface|abstract|enum")) {
        construct
            .statements()
            .filter(it -> !it.is("declaration"))
            .forEach(
                it -> it.declared().forEach(name -> declaring.put(it.spelling(name), statement)));
      } else if (!statement.is("assignment")
          && GIVES_ATTRIBUTE.matcher(statement.keyword()).matches()) {
        namesListedIn(statement).forEach(name -> declaring.put(name, statement));
      } else if (!construct.isModule() && !statement.is("blockStart")) {
        statement.declared().forEach(name -> declaring.put(statement.spelling(name), statement));
      }
    }
    Map<String, Declared> own = new HashMap<>();
    Multimaps.asMap(declaring)
        .forEach(
            (name, statements) -> {
              Declared plain =
                  new Declared(
                      name, Declared.Sort.VARIABLE, scope.file, scope.construct, statements);
              own.put(
                  name, new Declared(name, sortOf(plain), scope.file, scope.construct, statements));
            });
    return new Table(own, uses);
  }

  /** The names of a statement such as {@code dimension a(n), b(2)} or {@code parameter (n = 2)}. */
  private static List<String> namesListedIn(Statement statement) {
    List<String> names = new ArrayList<>();
    int depth = statement.keyword().equals("parameter") ? -1 : 0;
    for (int i = statement.body().first() + 1; i < statement.tokens().size(); i++) {
      depth += statement.word(i).equals("(") ? 1 : statement.word(i).equals(")") ? -1 : 0;
      boolean startsItem =
          statement.word(i - 1).matches("[(,]|::")
              || i == statement.body().first() + 1
              || (statement.word(i - 1).equals("/")
                  && statement.keyword().equals("common")
                  && !statement.word(i + 1).equals("/"));
      if (depth == 0 && startsItem) {
        statement.nameAt(i).ifPresent(names::add);
      }
    }
    return names;
  }

  private static Declared.Sort sortOf(Declared name) {
    Statement first = name.statements().get(0);
    if (first.is("unitStart", "typeStart")) {
      return first.is("unitStart") ? Declared.Sort.PROCEDURE : Declared.Sort.TYPE;
    } else if (first.is("blockStart", "binding")
        || name.has("external")
        || name.type().startsWith("procedure")) {
      return Declared.Sort.OTHER;
    }
    return name.has("parameter") ? Declared.Sort.CONSTANT : Declared.Sort.VARIABLE;
  }
}
