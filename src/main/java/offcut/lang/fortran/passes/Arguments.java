package offcut.lang.fortran.passes;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.names.Mention;
import offcut.lang.fortran.names.Symbol;
import offcut.lang.fortran.names.Symbols;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Item;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** Passes on a procedure's arguments and calls. */
public final class Arguments {
  private static final int LARGEST_INLINED = 20;

  private Arguments() {}

  /** The actual arguments, if a mention of a procedure has any. */
  public static List<Phrase> actualsOf(Mention call) {
    Phrase body = call.statement().body();
    Optional<Phrase> launched =
        body.around(call.token(), "call")
            .filter(it -> it.first() + 1 == call.token())
            .flatMap(it -> it.child("arguments"));
    return launched
        .or(
            () ->
                body.around(call.token() + 1, "arguments")
                    .filter(list -> list.first() == call.token() + 1))
        .map(Phrase::children)
        .orElse(List.of());
  }

  public static boolean isCall(Mention use) {
    return use.statement().word(use.token() + 1).equals("(")
        || use.statement().word(use.token() - 1).equals("call");
  }

  /** Removes the actual argument for a dummy one from each call. */
  static void dropAtCalls(Mention dummy, Symbols symbols, Change change) {
    int index = dummy.item().orElseThrow().index();
    for (Mention call : symbols.definedBy(dummy.statement()).map(Symbol::uses).orElse(List.of())) {
      Statement statement = call.statement();
      List<Phrase> actuals = change.deletes(statement) ? List.of() : actualsOf(call);
      Predicate<Phrase> isNamed =
          it ->
              statement.word(it.first()).equals(dummy.symbol().name())
                  && statement.isKeywordAt(it.first());
      if (index < actuals.size()
          && (!statement.isKeywordAt(actuals.get(index).first())
              || isNamed.test(actuals.get(index)))) {
        change.removeItem(statement, actuals.get(index));
      } else {
        Lists.reverse(actuals).stream()
            .takeWhile(it -> statement.isKeywordAt(it.first()))
            .filter(isNamed)
            .findFirst()
            .ifPresent(actual -> change.removeItem(statement, actual));
      }
    }
  }

  /** The same dummy argument in its procedure's interfaces, or in its definition. */
  static List<Symbol> twinsOf(Mention dummy, Symbols symbols) {
    int index = dummy.item().orElseThrow().index();
    return symbols.definedBy(dummy.statement()).map(Symbol::headers).orElse(List.of()).stream()
        .filter(header -> !header.equals(dummy.statement()) && index < header.items().size())
        .flatMap(
            header -> symbols.listedAt(header, header.items().get(index).phrase().first()).stream())
        .toList();
  }

  /**
   * Makes a dummy argument a local variable, of one element if its shape was assumed. A second edit
   * does so with all of a procedure's, whose bounds may name one another.
   */
  static Stream<Change> toLocal(FortranProgram program) {
    List<Change> changes = new ArrayList<>();
    Map<Statement, Change> ofAll = new LinkedHashMap<>();
    for (Symbol symbol : program.symbols().all().filter(it -> it.asDummy().isPresent()).toList()) {
      changes.add(toLocal(symbol, program.symbols(), new Change(program.file())));
      Change all =
          ofAll.computeIfAbsent(
              symbol.asDummy().orElseThrow().statement(), any -> new Change(program.file()));
      toLocal(symbol, program.symbols(), all);
      for (Mention use : symbol.uses()) {
        if (use.statement().is("declaration")) {
          use.statement()
              .body()
              .around(use.token(), "argument")
              .ifPresent(it -> all.replace(use.statement(), it, List.of("1")));
        }
      }
    }
    return Stream.concat(changes.stream(), ofAll.values().stream());
  }

  private static Change toLocal(Symbol symbol, Symbols symbols, Change change) {
    Mention dummy = symbol.asDummy().orElseThrow();
    change.removeItem(dummy.statement(), dummy.item().orElseThrow());
    dropAtCalls(dummy, symbols, change);
    for (Variable variable : Variable.of(symbol).toList()) {
      Statement declaration = variable.declaration();
      Stream.of("intent", "optional", "value", "contiguous")
          .flatMap(name -> variable.attribute(name).stream())
          .forEach(it -> change.remove(declaration, it.first() - 1, it.end()));
      if (variable.attribute("allocatable").isEmpty() && variable.attribute("pointer").isEmpty()) {
        variable.shape().stream()
            .flatMap(shape -> shape.children().stream())
            .filter(bound -> declaration.word(bound.end() - 1).matches("[:*]"))
            .forEach(bound -> change.replace(declaration, bound, List.of("1")));
        if (declaration.keyword().equals("class")) {
          int keyword = declaration.body().first();
          change.replace(declaration, keyword, keyword + 1, List.of("type"));
        }
      }
    }
    return change;
  }

  /** {@code call x%f(a)} becomes {@code call f(x, a)}, and the binding goes. */
  static Stream<Change> unbind(FortranProgram program) {
    List<Change> changes = new ArrayList<>();
    for (Symbol binding : program.symbols().all().toList()) {
      Optional<Mention> first =
          binding.listings().stream()
              .limit(1)
              .filter(it -> it.statement().is("binding"))
              .findFirst();
      if (first.isEmpty() || first.get().item().isEmpty()) {
        continue;
      }
      Statement line = first.get().statement();
      String target = line.word(first.get().item().orElseThrow().phrase().end() - 1);
      boolean passes = line.tokens().stream().noneMatch("nopass"::equalsIgnoreCase);
      Change change = new Change(program.file());
      new Removal(program, change).removeListings(binding);
      binding.uses().forEach(use -> unbind(use, target, passes, change));
      changes.add(change);
    }
    return changes.stream();
  }

  private static void unbind(Mention use, String target, boolean passes, Change change) {
    Statement statement = use.statement();
    int first =
        statement.body().around(use.token(), "reference").map(Phrase::first).orElse(use.token());
    if (first == use.token()) {
      return;
    }
    boolean hasList = statement.word(use.token() + 1).equals("(");
    List<String> tokens = Lists.newArrayList(target, "(");
    tokens.addAll(passes ? statement.tokens().subList(first, use.token() - 1) : List.of());
    tokens.addAll(
        !hasList ? List.of(")") : passes && !actualsOf(use).isEmpty() ? List.of(",") : List.of());
    change.replace(statement, first, use.token() + (hasList ? 2 : 1), tokens);
  }

  /** A generic name gives way to one of its specific procedures. */
  static Stream<Change> resolveGeneric(FortranProgram program) {
    FortranFile file = program.file();
    List<Change> changes = new ArrayList<>();
    for (Construct generic :
        file.constructs().filter(it -> it.isInterface() && it.body().size() == 1).toList()) {
      Statement list = generic.body().get(0).head();
      Optional<Symbol> symbol = program.symbols().definedBy(generic.head());
      if (symbol.isPresent() && !list.is("unitStart") && list.items().size() == 1) {
        Change change = new Change(file).delete(generic);
        List<String> specific = list.tokens(list.items().get(0).phrase());
        Stream.concat(
                symbol.get().uses().stream().filter(it -> !it.statement().is("declaration")),
                symbol.get().listings().stream().filter(it -> it.item().isPresent()))
            .forEach(it -> change.replace(it.statement(), it.token(), it.token() + 1, specific));
        changes.add(change);
      }
    }
    return changes.stream();
  }

  /**
   * Puts a small subroutine in the place of its only call. Its local variables move to the caller.
   */
  static Stream<Change> inline(FortranProgram program) {
    FortranFile file = program.file();
    List<Change> changes = new ArrayList<>();
    for (Construct procedure :
        file.constructs()
            .filter(it -> it.isProcedure() && it.all().size() <= LARGEST_INLINED)
            .toList()) {
      Optional<Symbol> symbol = program.symbols().definedBy(procedure.head());
      List<Mention> calls = symbol.map(Symbol::uses).orElse(List.of());
      if (calls.size() != 1
          || !calls.get(0).statement().is("call")
          || procedure.contains(calls.get(0).statement())) {
        continue;
      }
      Statement call = calls.get(0).statement();
      List<Phrase> actuals = actualsOf(calls.get(0));
      Map<String, List<String>> values = new HashMap<>();
      Streams.forEachPair(
          procedure.head().items().stream(),
          actuals.stream(),
          (dummy, actual) ->
              values.put(procedure.head().spelling(dummy.phrase()), call.tokens(actual)));
      if (actuals.size() == procedure.head().items().size()
          && !wouldMapComponent(procedure, values)) {
        Change change = new Change(file);
        new Removal(program, change).removeListings(symbol.orElseThrow());
        changes.add(inline(procedure, call, values, change.delete(call), file));
      }
    }
    return changes.stream();
  }

  /**
   * Whether inlining would put a component, such as {@code cell%mass}, into a clause. A compiler
   * maps that in another way than an array, with bugs of its own that the result could slip into.
   */
  private static boolean wouldMapComponent(Construct procedure, Map<String, List<String>> values) {
    return procedure
        .statements()
        .filter(it -> it.is("directive"))
        .flatMap(it -> it.tokens().stream())
        .anyMatch(token -> values.getOrDefault(Ascii.toLowerCase(token), List.of()).contains("%"));
  }

  private static Change inline(
      Construct procedure,
      Statement call,
      Map<String, List<String>> values,
      Change change,
      FortranFile file) {
    Optional<Construct> caller = file.unitAround(file.constructOf(call));
    Statement lastDeclaration =
        Streams.findLast(
                caller
                    .map(Construct::body)
                    .orElseGet(() -> DeleteStatements.mainWithoutHeader(file))
                    .stream()
                    .takeWhile(Construct::isSpecification))
            .map(Construct::last)
            .or(() -> caller.map(Construct::head))
            .orElse(call);
    for (Statement statement : procedure.body().stream().flatMap(Construct::statements).toList()) {
      if (statement.is("declaration")) {
        List<Item> items = statement.items();
        for (Phrase entity : Lists.transform(items, Item::phrase)) {
          if (!values.containsKey(statement.word(entity.first()))) {
            List<String> tokens =
                new ArrayList<>(statement.tokens().subList(0, items.get(0).phrase().first()));
            tokens.addAll(statement.tokens(entity));
            change.append(lastDeclaration, tokens);
          }
        }
      } else if (!statement.is("implicitNone", "use")) {
        List<String> tokens = new ArrayList<>();
        for (int i = 0; i < statement.tokens().size(); i++) {
          List<String> own = statement.tokens().subList(i, i + 1);
          tokens.addAll(
              statement.word(i - 1).equals("%")
                  ? own
                  : values.getOrDefault(statement.word(i), own));
        }
        change.append(call, tokens);
      }
    }
    return change;
  }
}
