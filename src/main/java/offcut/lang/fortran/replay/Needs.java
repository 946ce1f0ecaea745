package offcut.lang.fortran.replay;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offcut.core.Text;
import offcut.lang.fortran.names.Declared;
import offcut.lang.fortran.names.Import;
import offcut.lang.fortran.names.Scopes;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;

/**
 * The named constants and the procedures that a piece needs, each after those that it needs itself.
 * A procedure can be taken along only if it uses no variable of its host's or of a module's.
 */
final class Needs {
  private final Scopes scopes;
  private final Map<String, List<String>> constants = new LinkedHashMap<>();
  private final Set<Declared> procedures = new LinkedHashSet<>();
  private final Set<List<String>> uses = new LinkedHashSet<>();

  Needs(Scopes scopes) {
    this.scopes = scopes;
  }

  /** Takes a constant along under the name by which it is used. */
  void addConstant(String name, Declared constant) {
    if (constants.containsKey(name)) {
      return;
    }
    List<String> tokens = new ArrayList<>();
    Optional<Statement> typing = constant.typing();
    tokens.addAll(
        typing
            .map(it -> it.tokens(it.body().child("typeSpec").orElseThrow()))
            .orElse(List.of(constant.type())));
    tokens.addAll(List.of(",", "parameter", "::", name));
    if (!constant.dimensions().isEmpty()) {
      tokens.addAll(Text.words("( " + String.join(" , ", constant.dimensions()) + " )"));
    }
    Statement valued =
        typing
            .filter(
                it -> constant.itemIn(it).filter(item -> it.tokens(item).contains("=")).isPresent())
            .orElse(constant.statements().get(constant.statements().size() - 1));
    List<String> item = constant.itemIn(valued).map(valued::tokens).orElse(List.of());
    tokens.addAll(item.subList(Math.max(0, item.indexOf("=")), item.size()));
    for (String token : tokens) {
      String other = Ascii.toLowerCase(token).replaceFirst("^[\\d.][^_]*_", "");
      if (!other.equals(name) && !other.equals(constant.name())) {
        addIfConstant(other, constant.file(), valued);
      }
    }
    constants.put(name, tokens);
  }

  /** For a word that may be a constant, or something of an intrinsic module's. */
  void addIfConstant(String word, FortranFile file, Statement statement) {
    Optional<Declared> found = scopes.find(word, file, statement);
    if (found.filter(it -> it.sort() == Declared.Sort.CONSTANT).isPresent()) {
      addConstant(word, found.get());
    } else if (found.isEmpty() && word.matches("(real|int)\\d+|(c|ieee|omp|acc)_\\w+")) {
      scopes.foreignUses(file, statement).stream()
          .filter(use -> use.neededUnits().allMatch(Import::isIntrinsic))
          .forEach(use -> uses.add(use.tokens()));
    }
  }

  /** Takes a procedure along with all that it needs, if that is possible. */
  boolean addProcedure(Declared procedure) {
    Set<Declared> closure = new LinkedHashSet<>();
    if (!isClosed(procedure, closure)) {
      return false;
    }
    for (Declared one : Sets.difference(closure, procedures).immutableCopy()) {
      procedures.add(one);
      for (Statement statement : one.definition().statements().toList()) {
        for (String word : namesIn(statement)) {
          if (scopes.find(word, one.file(), statement).filter(it -> isLocal(it, one)).isEmpty()) {
            addIfConstant(word, one.file(), statement);
          }
        }
      }
    }
    return true;
  }

  private boolean isClosed(Declared procedure, Set<Declared> closure) {
    if (!closure.add(procedure)) {
      return true;
    }
    Construct definition = procedure.definition();
    for (Statement statement :
        definition.statements().filter(it -> !it.is("use", "ending")).toList()) {
      if (statement.keyword().matches("contains|common|entry") && !statement.is("assignment")) {
        return false;
      }
      for (String word : namesIn(statement)) {
        boolean isCalled =
            statement.is("call") && statement.word(statement.body().first() + 1).equals(word);
        Optional<Declared> found =
            scopes
                .find(word, procedure.file(), statement)
                .or(() -> scopes.external(word).filter(any -> isCalled));
        boolean isFine =
            found
                .map(
                    it ->
                        it.sort() == Declared.Sort.CONSTANT
                            || (it.sort() == Declared.Sort.VARIABLE && isLocal(it, procedure))
                            || (it.sort() == Declared.Sort.PROCEDURE
                                && it.name().equals(word)
                                && isClosed(it, closure)))
                .orElse(!isCalled);
        if (!isFine) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean isLocal(Declared name, Declared procedure) {
    Construct definition = procedure.definition();
    int start = name.statements().get(0).start();
    return name.file().equals(procedure.file())
        && start >= definition.head().start()
        && start < definition.end().map(Statement::start).orElse(0);
  }

  /** The names that a statement uses or declares, but for components and keywords of arguments. */
  private static List<String> namesIn(Statement statement) {
    return statement.is("directive")
        ? List.of()
        : statement
            .tree()
            .all("reference", "literal")
            .filter(
                it ->
                    !(statement.word(it.end()).equals("=")
                        && statement.word(it.first() - 1).matches("[(,]")))
            .flatMap(it -> statement.nameAt(it.first()).stream())
            .toList();
  }

  /** The names that a replay has because of these. */
  Set<String> names() {
    return Sets.union(
        constants.keySet(), procedures.stream().map(Declared::name).collect(toImmutableSet()));
  }

  /** The statements that go before a replay's own declarations. */
  List<List<String>> specification() {
    return ImmutableList.copyOf(Iterables.concat(uses, constants.values()));
  }

  /** The procedures, as internal ones of a replay. */
  List<List<String>> procedures() {
    return procedures.stream()
        .flatMap(it -> it.definition().statements())
        .filter(statement -> !statement.is("use"))
        .map(Statement::tokens)
        .toList();
  }
}
