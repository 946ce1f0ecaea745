package offcut.lang.fortran.names;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Item;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** What a unit, a type or a block declares and imports. The top of a file is a scope too. */
final class Scope {
  private static final Set<String> GIVING_ATTRIBUTES =
      Set.of(
          "dimension",
          "allocatable",
          "pointer",
          "target",
          "optional",
          "external",
          "common",
          "save");

  /** An item of a {@code use} statement, with the name that its module has for it. */
  record Listed(Import item, String nameInModule) {}

  final Map<String, Declared> own = new HashMap<>();
  final List<Statement> uses = new ArrayList<>();
  final Map<String, Listed> listed = new HashMap<>();

  /** The imports with no {@code only} list, each with the names that it has renamed. */
  final Map<Import, Set<String>> unlisted = new LinkedHashMap<>();

  /** The names that have been looked for here. */
  final Map<String, Meaning> meanings = new HashMap<>();

  private final ListMultimap<String, Statement> declaring = LinkedListMultimap.create();
  private final Map<String, Boolean> isPublic = new HashMap<>();
  private boolean isPublicByDefault = true;
  private boolean hasImplicitNone;

  Scope(FortranFile file, Optional<Construct> construct) {
    boolean isSubmodule =
        construct.filter(it -> it.head().keyword().equals("submodule")).isPresent();
    for (Construct inner : construct.map(Construct::body).orElse(file.top())) {
      // A separate module procedure is declared by its interface, in an ancestor.
      boolean isSeparate =
          isSubmodule && inner.head().tokens().stream().anyMatch("module"::equalsIgnoreCase);
      if (!isSeparate && !inner.isModule()) {
        read(inner);
      }
    }
    construct
        .map(Construct::head)
        .ifPresent(
            head ->
                head.items().stream()
                    .map(item -> head.word(item.phrase().first()))
                    .filter(name -> !declaring.containsKey(name))
                    .forEach(name -> declaring.put(name, head)));
    Multimaps.asMap(declaring)
        .forEach(
            (name, statements) -> {
              Declared plain =
                  new Declared(name, Declared.Sort.VARIABLE, file, construct, statements);
              own.put(name, new Declared(name, sortOf(plain), file, construct, statements));
            });
  }

  /** For a module, whether its users see a name. */
  boolean exports(String name) {
    return isPublic.getOrDefault(name, isPublicByDefault);
  }

  boolean hasImplicitNone() {
    return hasImplicitNone;
  }

  private void read(Construct construct) {
    Statement statement = construct.head();
    hasImplicitNone |= statement.is("implicitNone");
    String keyword = statement.is("assignment") ? "" : statement.keyword();
    if (statement.is("use")) {
      readUse(statement);
    } else if (construct.isInterface() || (statement.is("blockStart") && keyword.equals("enum"))) {
      declare(statement);
      construct.body().stream()
          .map(Construct::head)
          .filter(inner -> !inner.is("binding"))
          .forEach(this::declare);
    } else if (GIVING_ATTRIBUTES.contains(keyword)) {
      namesListedIn(statement).forEach(name -> declaring.put(name, statement));
    } else if (keyword.equals("public") || keyword.equals("private")) {
      isPublicByDefault &= keyword.equals("public") || !statement.items().isEmpty();
      namesListedIn(statement).forEach(name -> isPublic.put(name, keyword.equals("public")));
    } else {
      declare(statement);
    }
  }

  private void declare(Statement statement) {
    List<String> attributes = Lists.transform(statement.attributes(), statement::spelling);
    for (String name : statement.declared().map(statement::spelling).toList()) {
      declaring.put(name, statement);
      if (attributes.contains("public") || attributes.contains("private")) {
        isPublic.put(name, attributes.contains("public"));
      }
    }
  }

  private void readUse(Statement use) {
    uses.add(use);
    Set<String> renamed = new HashSet<>();
    for (Phrase item : Lists.transform(use.items(), Item::phrase)) {
      String name = use.word(item.first());
      String there = use.word(item.end() - 1);
      listed.putIfAbsent(name, new Listed(new Import(use, name), there));
      renamed.add(there);
    }
    if (!use.hasOnlyList()) {
      unlisted.put(new Import(use, ""), renamed);
    }
  }

  /** The names of a statement such as {@code dimension a(n), b(2)} or {@code common /c/ a, b}. */
  private static List<String> namesListedIn(Statement statement) {
    List<String> names = new ArrayList<>();
    int depth = 0;
    for (int i = statement.body().first() + 1; i < statement.tokens().size(); i++) {
      depth += statement.word(i).equals("(") ? 1 : statement.word(i).equals(")") ? -1 : 0;
      String before = statement.word(i - 1);
      boolean startsItem =
          before.equals(",")
              || before.equals("::")
              || i == statement.body().first() + 1
              || (before.startsWith("/")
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
    Construct own = name.file().constructOf(first);
    boolean isOfBlock =
        name.file().parentOf(own).filter(it -> !name.scope().equals(Optional.of(it))).isPresent();
    if (name.scope().equals(Optional.of(own))) {
      return own.isUnit() ? Declared.Sort.VARIABLE : Declared.Sort.OTHER;
    } else if (first.is("unitStart", "typeStart") && !isOfBlock) {
      return first.is("unitStart") ? Declared.Sort.PROCEDURE : Declared.Sort.TYPE;
    } else if (isOfBlock
        || first.is("blockStart", "binding")
        || name.has("external")
        || name.type().startsWith("procedure")) {
      return Declared.Sort.OTHER;
    }
    return name.has("parameter") ? Declared.Sort.CONSTANT : Declared.Sort.VARIABLE;
  }
}
