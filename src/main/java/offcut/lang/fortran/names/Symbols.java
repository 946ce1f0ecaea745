package offcut.lang.fortran.names;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Item;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;
import offcut.search.Cancellation;

/** The symbols of one file, with all their mentions. It is built in one walk over the tokens. */
public final class Symbols {
  /** Their items say more of a variable, like an attribute, and do not use it. */
  private static final Set<String> LISTING_DIRECTIVES =
      Set.of("declare", "declare target", "threadprivate", "routine");

  private final FortranFile file;
  private final Scopes scopes;
  private final Map<Object, Symbol> symbols = new LinkedHashMap<>();

  /** Those of each statement, in the order of their tokens. */
  private final List<List<Mention>> mentions = new ArrayList<>();

  private final List<Mention> unknown = new ArrayList<>();

  public Symbols(FortranFile file) {
    this.file = file;
    scopes = new Scopes(List.of(file));
    for (Statement statement : file.statements()) {
      Cancellation.check();
      mentions.add(new ArrayList<>());
      if (statement.is("use")) {
        readUse(statement);
      } else if (!statement.is("ending")) {
        read(statement);
      }
    }
  }

  /** Those that the file declares or imports. */
  public Stream<Symbol> all() {
    return symbols.values().stream().filter(symbol -> !symbol.listings().isEmpty());
  }

  /** The uses of names that the file neither declares nor imports by name. */
  public List<Mention> unknown() {
    return Collections.unmodifiableList(unknown);
  }

  /** The components that are used, and that no type of the file has. */
  public Stream<Symbol> unknownComponents() {
    return symbols.values().stream()
        .filter(it -> it.listings().isEmpty() && it.equals(symbols.get("%" + it.name())));
  }

  /** The mentions from one token of a statement up to another. */
  public List<Mention> in(Statement statement, int first, int end) {
    List<Mention> all = mentions.get(statement.index());
    return all.subList(placeOf(all, first), placeOf(all, end));
  }

  private static int placeOf(List<Mention> mentions, int token) {
    // No token is at an odd number, so the search ends before all mentions of the wanted one.
    return -1
        - Collections.binarySearch(Lists.transform(mentions, it -> 2 * it.token()), 2 * token - 1);
  }

  /** What a token declares. */
  public Optional<Symbol> listedAt(Statement statement, int token) {
    return in(statement, token, token + 1).stream()
        .filter(it -> it.role() == Mention.Role.LISTING)
        .map(Mention::symbol)
        .findFirst();
  }

  /** The symbol of a procedure, a type or a module. */
  public Optional<Symbol> definedBy(Statement header) {
    return header.declared().findFirst().flatMap(name -> listedAt(header, name.first()));
  }

  private void readUse(Statement use) {
    int token = use.body().child("moduleName").orElseThrow().first();
    add(use, token, module(use.word(token)), Mention.Role.USE);
    if (!use.hasOnlyList() && !scopes.mayGiveUnknownNames(use.word(token))) {
      add(use, token, symbolOf(new Import(use, ""), ""), Mention.Role.LISTING);
    }
    List<Scope> around = scopes.around(file, file.constructOf(use));
    for (Item item : use.items()) {
      int first = item.phrase().first();
      // An operator's uses cannot be seen, so it is no symbol.
      if (!use.word(first + 1).equals("(")) {
        add(use, first, scopes.imported(around.get(0), use.word(first), 0), Mention.Role.LISTING);
      }
    }
  }

  private void read(Statement statement) {
    Construct construct = file.constructOf(statement);
    Optional<Construct> parent = file.parentOf(construct);
    List<Scope> around = scopes.around(file, construct);
    List<Scope> outside = construct.isScope() ? around.subList(1, around.size()) : around;
    boolean isMember = parent.filter(it -> it.head().is("typeStart")).isPresent();
    boolean listsItems = listsItems(statement, parent);
    int own =
        statement.is("unitStart", "typeStart", "blockStart")
            ? statement.declared().mapToInt(Phrase::first).findFirst().orElse(-1)
            : -1;
    if (construct.isInterface() && own >= 0) {
      holdSpecifics(construct, around);
    }
    for (int token : statement.nameTokens().toArray()) {
      String name = statement.nameAt(token).orElseThrow();
      boolean isListed =
          listsItems
              && statement.itemAt(token).filter(it -> it.phrase().first() == token).isPresent();
      if (token == own) {
        readHeader(construct, token, around, outside);
      } else if (statement.word(token - 1).equals("%")) {
        add(statement, token, member(name), Mention.Role.USE);
      } else if (isMember && (isListed || statement.keyword().equals("generic"))) {
        readMember(statement, token, around);
      } else if (statement.is("unitStart") && statement.keyword().equals("submodule")) {
        add(statement, token, module(name), Mention.Role.USE);
      } else if (isListed) {
        add(statement, token, meaningOf(name, around), Mention.Role.LISTING);
      } else if (statement.isKeywordAt(token)) {
        readKeyword(statement, token, around);
      } else {
        readUseOfName(statement, token, statement.is("blockStart") ? outside : around);
      }
    }
  }

  /** Whether the first token of each of a statement's items is a listing. */
  private static boolean listsItems(Statement statement, Optional<Construct> parent) {
    if (statement.is("directive")) {
      return LISTING_DIRECTIVES.contains(String.join(" ", statement.construct()))
          && statement.body().children("clause").stream()
              .noneMatch(it -> statement.word(it.first()).matches("reduction|mapper|variant"));
    }
    return !(statement.is("blockStart") && statement.keyword().equals("do"))
        && !Construct.isModuleProcedure(statement)
        && parent.filter(Construct::isInterface).filter(any -> statement.is("binding")).isEmpty();
  }

  /** A generic name needs the procedures whose interfaces stand in its block. */
  private void holdSpecifics(Construct generic, List<Scope> around) {
    for (Construct specific : generic.body()) {
      if (specific.isProcedure()) {
        add(generic.head(), 0, meaningOf(specific.name(), around), Mention.Role.USE);
      }
    }
  }

  private void readHeader(Construct construct, int token, List<Scope> around, List<Scope> outside) {
    Statement head = construct.head();
    String name = head.word(token);
    if (construct.isModule() || head.keyword().equals("submodule")) {
      add(head, token, module(name), Mention.Role.LISTING);
    } else if (construct.isProcedure()) {
      add(head, token, meaningOf(name, outside), Mention.Role.LISTING);
      Declared result = around.get(0).own.get(name);
      if (result != null) {
        add(head, token, symbolOf(result, name), Mention.Role.USE);
      }
    } else if (head.is("typeStart") || (construct.isInterface() && head.tokens().size() == 2)) {
      add(head, token, meaningOf(name, outside), Mention.Role.LISTING);
    }
  }

  /** A component or a binding, or one of the bindings that a generic one lists. */
  private void readMember(Statement statement, int token, List<Scope> around) {
    boolean hasTarget = statement.word(token + 1).equals("=>");
    if (statement.word(token + 1).equals("(") && statement.is("other")) {
      return;
    }
    Mention.Role role =
        statement.is("other") && !hasTarget ? Mention.Role.USE : Mention.Role.LISTING;
    add(statement, token, member(statement.word(token)), role);
    if (statement.is("binding") && !hasTarget) {
      readUseOfName(statement, token, around);
    }
  }

  /** In a structure constructor, a keyword names a component. */
  private void readKeyword(Statement statement, int token, List<Scope> around) {
    int callee = statement.body().around(token, "arguments").orElseThrow().first() - 1;
    if (scopes
        .meaningOf(statement.word(callee), around)
        .declared()
        .filter(it -> it.sort() == Declared.Sort.TYPE)
        .isPresent()) {
      add(statement, token, member(statement.word(token)), Mention.Role.USE);
    }
  }

  private void readUseOfName(Statement statement, int token, List<Scope> around) {
    String name = statement.nameAt(token).orElseThrow();
    Meaning meaning = meaningOf(name, around);
    add(statement, token, meaning, Mention.Role.USE);
    if (!meaning.isKnown()) {
      unknown.add(new Mention(statement, token, new Symbol(name), Mention.Role.USE));
    }
    // A caller may give an external function only a type, which looks like a variable's.
    scopes
        .external(name)
        .filter(
            it ->
                statement.word(token + 1).equals("(")
                    && !meaning.declared().equals(Optional.of(it)))
        .ifPresent(
            it -> add(statement, token, new Meaning(Optional.of(it), List.of()), Mention.Role.USE));
  }

  private Meaning meaningOf(String name, List<Scope> around) {
    Meaning found = scopes.meaningOf(name, around);
    return found.isKnown() ? found : new Meaning(scopes.external(name), List.of());
  }

  private void add(Statement statement, int token, Meaning meaning, Mention.Role role) {
    meaning
        .declared()
        .ifPresent(
            declared -> {
              Construct definition = declared.definition();
              boolean isOwn =
                  role == Mention.Role.USE
                      && (declared.sort() == Declared.Sort.PROCEDURE
                          || declared.sort() == Declared.Sort.TYPE)
                      && definition.contains(statement);
              Symbol symbol = symbolOf(declared, declared.name());
              add(statement, token, symbol, isOwn ? Mention.Role.OWN_USE : role);
            });
    for (Import way : meaning.imports()) {
      if (!way.name().isEmpty() || !scopes.mayGiveUnknownNames(way.module())) {
        add(statement, token, symbolOf(way, way.name()), role);
      }
    }
  }

  private void add(Statement statement, int token, Symbol symbol, Mention.Role role) {
    Mention mention = new Mention(statement, token, symbol, role);
    mentions.get(statement.index()).add(mention);
    symbol.add(mention);
  }

  private Symbol module(String name) {
    return symbolOf("module " + name, name);
  }

  private Symbol member(String name) {
    return symbolOf("%" + name, name);
  }

  /** A declared name goes by its first statement, since a main program and its file share some. */
  private Symbol symbolOf(Object thing, String name) {
    Object key =
        thing instanceof Declared declared ? List.of(declared.statements().get(0), name) : thing;
    return symbols.computeIfAbsent(key, any -> new Symbol(name));
  }
}
