package offcut.lang.fortran.names;

import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;

/**
 * The names of a program's files. A name is looked for in the scopes around its use, from the
 * innermost out, and in each among its own declarations and then in the modules that it uses, with
 * their {@code only} lists, renames and private names.
 */
public final class Scopes {
  private static final Pattern PARENT_TYPE = Pattern.compile("extends \\( (\\w+)");

  /** Modules that pass a name on for longer than this are taken to form a cycle. */
  private static final int LONGEST_CHAIN = 300;

  private record Unit(FortranFile file, Construct construct) {}

  private final Map<String, Unit> modules = new HashMap<>();
  private final Map<String, Declared> externals = new HashMap<>();
  private final Map<Object, Scope> scopes = new HashMap<>();

  /** The statements from the {@code contains} of a main program with no header to its end. */
  private final Map<FortranFile, Range<Integer>> inHeadlessMain = new HashMap<>();

  private final Map<String, Boolean> passingOnUnknown = new HashMap<>();

  public Scopes(List<FortranFile> files) {
    for (FortranFile file : files) {
      int contains = -1;
      for (Construct unit : file.top()) {
        Statement head = unit.head();
        if (unit.isModule() || (unit.isUnit() && head.keyword().equals("submodule"))) {
          modules.putIfAbsent(unit.name(), new Unit(file, unit));
        } else if (unit.isProcedure()) {
          externals.putIfAbsent(
              unit.name(),
              new Declared(
                  unit.name(), Declared.Sort.PROCEDURE, file, Optional.empty(), List.of(head)));
        } else if (head.isContains()) {
          contains = head.index();
        } else if (head.is("ending") && contains >= 0) {
          inHeadlessMain.putIfAbsent(file, Range.closed(contains, head.index()));
        }
      }
    }
  }

  /**
   * What a name in lower case means in a statement. Nothing for an intrinsic or an implicit name.
   */
  public Optional<Declared> find(String name, FortranFile file, Statement statement) {
    return meaningOf(name, around(file, file.constructOf(statement))).declared();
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
      Declared found = scopeOf(own.file(), Optional.of(own.definition())).own.get(name);
      if (found != null) {
        return Optional.of(found);
      }
      Statement head = own.statements().get(0);
      type =
          Text.find(PARENT_TYPE, head.spelling(head.body()))
              .flatMap(parent -> find(parent.group(1), own.file(), head));
    }
    return Optional.empty();
  }

  /** Whether a name that is not declared is a variable there. */
  public boolean allowsImplicit(FortranFile file, Statement statement) {
    return around(file, file.constructOf(statement)).stream().noneMatch(Scope::hasImplicitNone);
  }

  /** The {@code use} statements, around one, of the modules that these files lack. */
  public List<Statement> foreignUses(FortranFile file, Statement statement) {
    return around(file, file.constructOf(statement)).stream()
        .flatMap(scope -> scope.uses.stream())
        .filter(use -> use.neededUnits().noneMatch(modules::containsKey))
        .toList();
  }

  /** The scopes that a construct sees, from its own, if it is one, outwards. */
  List<Scope> around(FortranFile file, Construct construct) {
    List<Scope> found = new ArrayList<>();
    Construct outermost = construct;
    for (Optional<Construct> outer = Optional.of(construct);
        outer.isPresent();
        outer = file.parentOf(outermost)) {
      outermost = outer.get();
      if (outermost.isScope()) {
        found.add(scopeOf(file, outer));
      }
    }
    Range<Integer> main = inHeadlessMain.get(file);
    if (!outermost.isUnit() || (main != null && main.contains(outermost.head().index()))) {
      found.add(scopeOf(file, Optional.empty()));
    }
    for (Optional<Unit> parent = parentOf(outermost);
        parent.isPresent() && found.size() < LONGEST_CHAIN;
        parent = parentOf(parent.get().construct)) {
      found.add(scopeOf(parent.get()));
    }
    return found;
  }

  private Optional<Unit> parentOf(Construct submodule) {
    return submodule.isUnit()
        ? Streams.findLast(submodule.head().neededUnits()).map(modules::get)
        : Optional.empty();
  }

  /** An interface of an external procedure in these files means that procedure. */
  Meaning meaningOf(String name, List<Scope> around) {
    for (Scope scope : around) {
      Meaning found = meaningIn(scope, name, 0);
      if (found.isKnown()) {
        Optional<Declared> external =
            found
                .declared()
                .filter(it -> it.sort() == Declared.Sort.OTHER)
                .flatMap(it -> external(it.name()));
        return external.isPresent() ? new Meaning(external, found.imports()) : found;
      }
    }
    return Meaning.UNKNOWN;
  }

  private Meaning meaningIn(Scope scope, String name, int depth) {
    Declared own = scope.own.get(name);
    if (own != null) {
      return new Meaning(Optional.of(own), List.of());
    } else if (scope.uses.isEmpty() || depth > LONGEST_CHAIN) {
      return Meaning.UNKNOWN;
    }
    // The first entry ends a cycle of modules.
    Meaning known = scope.meanings.putIfAbsent(name, Meaning.UNKNOWN);
    if (known == null) {
      known = imported(scope, name, depth + 1);
      scope.meanings.put(name, known);
    }
    return known;
  }

  /** What the item of a {@code use} statement means, even if its scope declares the name too. */
  Meaning imported(Scope scope, String name, int depth) {
    Scope.Listed listed = scope.listed.get(name);
    if (listed != null) {
      return exported(listed.item(), listed.nameInModule(), depth).through(listed.item());
    }
    for (Map.Entry<Import, Set<String>> all : scope.unlisted.entrySet()) {
      Meaning found =
          all.getValue().contains(name) ? Meaning.UNKNOWN : exported(all.getKey(), name, depth);
      if (found.isKnown()) {
        return found.through(all.getKey());
      }
    }
    return Meaning.UNKNOWN;
  }

  private Meaning exported(Import from, String name, int depth) {
    Unit module = modules.get(from.module());
    return module != null && scopeOf(module).exports(name)
        ? meaningIn(scopeOf(module), name, depth)
        : Meaning.UNKNOWN;
  }

  /** Whether a module may give names that none of these files has. */
  boolean mayGiveUnknownNames(String name) {
    Unit module = modules.get(name);
    Boolean known = passingOnUnknown.putIfAbsent(name, module == null);
    if (known == null && module != null) {
      Scope scope = scopeOf(module);
      known =
          scope.exports("")
              && scope.unlisted.keySet().stream().anyMatch(it -> mayGiveUnknownNames(it.module()));
      passingOnUnknown.put(name, known);
    }
    return known == null || known;
  }

  private Scope scopeOf(Unit unit) {
    return scopeOf(unit.file, Optional.of(unit.construct));
  }

  private Scope scopeOf(FortranFile file, Optional<Construct> construct) {
    return scopes.computeIfAbsent(
        construct.<Object>map(Construct::head).orElse(file), any -> new Scope(file, construct));
  }
}
