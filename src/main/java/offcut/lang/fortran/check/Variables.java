package offcut.lang.fortran.check;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.lower.Directive;

/** What the declarations that a construct can see say of the names in it. */
final class Variables {
  /** How a name is declared. One that is not declared in this file may be any of these. */
  enum Sort {
    SCALAR,
    /** An array, a derived type, or anything else that a region maps both ways. */
    AGGREGATE,
    /** A constant, a procedure, or a dummy whose address or size may not be asked for. */
    OTHER,
    UNKNOWN
  }

  private final FortranFile file;
  private final Map<String, Sort> sorts = new HashMap<>();
  private final Map<String, Statement> declarations = new HashMap<>();
  private final Set<String> automatic = new HashSet<>();

  /** Inner scopes hide outer ones, and all hide the file's modules. */
  Variables(FortranFile file, Construct construct) {
    this.file = file;
    for (Optional<Construct> scope = file.parentOf(construct);
        scope.isPresent();
        scope = file.parentOf(scope.get())) {
      declare(scope.get().body(), scope.get().isProcedure());
    }
    declare(file.top(), false);
    file.top().stream()
        .filter(Construct::isModule)
        .forEach(module -> declare(module.body(), false));
  }

  private void declare(List<Construct> scope, boolean isOfProcedure) {
    Map<String, Sort> own = new HashMap<>();
    for (Statement statement : Lists.transform(scope, Construct::head)) {
      boolean isDeclaration = statement.is("declaration");
      String attributes =
          isDeclaration
              ? statement.body().children().stream()
                  .filter(it -> !it.is("entity"))
                  .map(statement::spelling)
                  .collect(joining(" , "))
              : statement.keyword();
      if (statement.is("unitStart", "typeStart", "blockStart")) {
        statement.declared().forEach(name -> own.put(statement.spelling(name), Sort.OTHER));
      } else if (isDeclaration
          || attributes.matches("dimension|optional|external|allocatable|pointer|parameter")) {
        for (String entity : entitiesOf(statement)) {
          String name = Directive.variableOf(entity);
          own.merge(name, sortOf(attributes, entity), Comparators::max);
          declarations.putIfAbsent(name, statement);
          if (isOfProcedure
              && !sorts.containsKey(name)
              && !(attributes + entity).matches(".*(\\bsave\\b|\\) =|^\\w+ =).*")) {
            automatic.add(name);
          }
        }
      }
    }
    own.forEach(sorts::putIfAbsent);
  }

  private static List<String> entitiesOf(Statement statement) {
    return Lists.transform(statement.items(), item -> statement.spelling(item.phrase()));
  }

  private static Sort sortOf(String attributes, String entity) {
    boolean isAssumedSize =
        (attributes + " " + entity).matches(".*(dimension|^[^=]* \\w+) \\([^=]*[*.] \\).*")
            && !attributes.startsWith("character");
    if (isAssumedSize
        || attributes.matches("(.*, )?(parameter|external|optional|procedure)\\b.*")) {
      return Sort.OTHER;
    }
    boolean isAggregate =
        attributes.matches(
                "(type|class|character)\\b.*|(.*, )?(dimension|allocatable|pointer|target)\\b.*")
            || entity.matches("\\w+ \\(.*");
    return isAggregate ? Sort.AGGREGATE : Sort.SCALAR;
  }

  Sort sortOf(String name) {
    return sorts.computeIfAbsent(name, this::sortOfUndeclared);
  }

  private Sort sortOfUndeclared(String name) {
    boolean hasComponents =
        file.mentioning(name).stream()
            .anyMatch(
                it ->
                    Collections.indexOfSubList(
                            Lists.transform(it.tokens(), Ascii::toLowerCase), List.of(name, "%"))
                        >= 0);
    return hasComponents ? Sort.AGGREGATE : Sort.UNKNOWN;
  }

  /** Whether the program may have something of its own by this name. */
  boolean mayHide(String intrinsic) {
    return !file.mentioning(intrinsic).isEmpty();
  }

  /** Whether a name is a scalar that only the expressions of assignments and conditions use. */
  boolean isOnlyRead(String name, List<Statement> statements) {
    return sortOf(name) != Sort.AGGREGATE
        && statements.stream()
            .filter(it -> it.tokens().stream().anyMatch(name::equalsIgnoreCase))
            .allMatch(
                it ->
                    it.body().all("call", "other", "declaration", "directive").findAny().isEmpty()
                        && !it.spelling(it.body())
                            .matches(
                                "(.* )?" + Pattern.quote(name) + " (=>?|\\() .*|associate .*"));
  }

  /** The functions that some statements call and that have only a type, with its declaration. */
  Map<String, Statement> typedFunctionsIn(List<Statement> statements) {
    Set<String> applied = new HashSet<>();
    for (Statement statement : statements) {
      statement
          .body()
          .all("reference")
          .filter(it -> !statement.is("directive") && statement.word(it.first() + 1).equals("("))
          .forEach(it -> applied.add(statement.word(it.first())));
    }
    return Maps.filterKeys(
        declarations, name -> applied.contains(name) && sortOf(name) == Sort.SCALAR);
  }

  boolean isAutomatic(String name) {
    return automatic.contains(name);
  }

  /** The variables that some statements use, but for those that they declare themselves. */
  List<String> usedIn(List<Statement> statements) {
    Set<String> names = new LinkedHashSet<>();
    Set<String> own = new HashSet<>();
    for (Statement statement : statements) {
      statement.declared().forEach(name -> own.add(statement.spelling(name)));
      for (Phrase reference :
          statement.is("directive", "declaration")
              ? List.<Phrase>of()
              : statement.body().all("reference").toList()) {
        String name = statement.word(reference.first());
        String before = statement.word(reference.first() - 1);
        String after = statement.word(reference.end());
        boolean isKeyword = after.equals("=") && before.matches("[(,]");
        if (after.equals("=>") && before.matches("[(,]")) {
          own.add(name);
        }
        Sort sort = sortOf(name);
        boolean isVariable =
            sort == Sort.AGGREGATE || (sort != Sort.OTHER && reference.size() == 1);
        if (isVariable && !isKeyword && !before.matches("call|exit|cycle") && !after.equals("::")) {
          names.add(name);
        }
      }
      counterOf(statement).ifPresent(names::add);
    }
    names.removeAll(own);
    return List.copyOf(names);
  }

  /** The variable of a {@code do} statement that counts. */
  static Optional<String> counterOf(Statement statement) {
    return statement
        .body()
        .child("name")
        .filter(
            name ->
                statement.keyword().equals("do")
                    && statement.is("blockStart")
                    && statement.word(name.end()).equals("="))
        .map(statement::spelling);
  }
}
