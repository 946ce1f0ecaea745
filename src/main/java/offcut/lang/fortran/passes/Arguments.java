package offcut.lang.fortran.passes;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** Passes on a procedure's arguments and calls. */
final class Arguments {
  private static final int LARGEST_INLINED = 20;

  private Arguments() {}

  /** Removes the actual argument for a dummy one from each call. */
  static void dropAtCalls(Name dummy, Change change) {
    Construct procedure = dummy.owner().orElseThrow();
    callsOf(procedure, dummy.file())
        .forEach(
            (statement, list) -> {
              List<Phrase> actuals = list.children("argument");
              Predicate<Phrase> hasKeyword =
                  actual -> statement.word(actual.first() + 1).equals("=");
              Stream.concat(
                      actuals.stream()
                          .filter(hasKeyword)
                          .filter(actual -> statement.word(actual.first()).equals(dummy.text())),
                      actuals.stream()
                          .skip(dummy.dummyIndex())
                          .limit(1)
                          .filter(hasKeyword.negate()))
                  .findFirst()
                  .ifPresent(actual -> change.removeItem(statement, actual));
            });
  }

  private static ListMultimap<Statement, Phrase> callsOf(Construct procedure, FortranFile file) {
    ListMultimap<Statement, Phrase> calls = LinkedListMultimap.create();
    for (Statement statement : file.mentioning(procedure.name())) {
      statement
          .tree()
          .all("reference")
          .filter(reference -> statement.word(reference.first()).equals(procedure.name()))
          .forEach(
              reference ->
                  reference.child("arguments").ifPresent(list -> calls.put(statement, list)));
    }
    return calls;
  }

  /** Makes a dummy argument a local variable, of one element if its shape was assumed. */
  static Stream<Edit> toLocal(FortranFile file) {
    return Name.allOf(file)
        .filter(name -> name.dummyIndex() >= 0)
        .map(
            dummy -> {
              Construct procedure = dummy.owner().orElseThrow();
              Statement declaration = dummy.declaration();
              Change change =
                  new Change(file)
                      .removeItem(
                          procedure.head(), Name.dummiesOf(procedure).get(dummy.dummyIndex()));
              dropAtCalls(dummy, change);
              declaration.body().children("attribute").stream()
                  .filter(it -> declaration.word(it.first()).matches("intent|optional|value"))
                  .forEach(it -> change.replace(declaration, it.first() - 1, it.end(), List.of()));
              dummy.entity().stream()
                  .flatMap(entity -> entity.all("argument"))
                  .filter(
                      bound ->
                          declaration.spelling(bound).matches(".*[:*]")
                              && !declaration
                                  .spelling(declaration.body())
                                  .matches(".*(allocatable|pointer).*"))
                  .forEach(bound -> change.replace(declaration, bound, List.of("1")));
              return change.edit();
            });
  }

  /**
   * Puts a small subroutine in the place of its only call. Its local variables move to the caller.
   */
  static Stream<Edit> inline(FortranFile file) {
    List<Edit> edits = new ArrayList<>();
    for (Construct procedure :
        file.constructs()
            .filter(it -> it.isProcedure() && it.statements().count() <= LARGEST_INLINED)
            .toList()) {
      List<Statement> calls =
          file.mentioning(procedure.name()).stream().filter(it -> it.is("call")).toList();
      List<Phrase> actuals =
          calls.size() == 1
              ? calls
                  .get(0)
                  .body()
                  .all("arguments")
                  .findFirst()
                  .map(list -> list.children("argument"))
                  .orElse(List.of())
              : List.of();
      if (calls.size() == 1
          && actuals.size() == Name.dummiesOf(procedure).size()
          && !wouldMapComponent(procedure, calls.get(0), actuals)) {
        edits.add(inline(procedure, calls.get(0), actuals, file));
      }
    }
    return edits.stream();
  }

  /**
   * Whether inlining would put a component, such as {@code cell%mass}, into a clause. A compiler
   * maps that in another way than an array, with bugs of its own that the result could slip into.
   */
  private static boolean wouldMapComponent(
      Construct procedure, Statement call, List<Phrase> actuals) {
    return Streams.zip(
            Name.dummiesOf(procedure).stream().map(procedure.head()::spelling),
            actuals.stream(),
            (dummy, actual) ->
                call.tokens(actual).contains("%")
                    && procedure
                        .statements()
                        .filter(it -> it.is("directive"))
                        .anyMatch(it -> it.tokens().stream().anyMatch(dummy::equalsIgnoreCase)))
        .anyMatch(Boolean::booleanValue);
  }

  private static Edit inline(
      Construct procedure, Statement call, List<Phrase> actuals, FortranFile file) {
    Map<String, List<String>> values = new HashMap<>();
    Streams.forEachPair(
        Name.dummiesOf(procedure).stream(),
        actuals.stream(),
        (dummy, actual) -> values.put(procedure.head().spelling(dummy), call.tokens(actual)));
    List<Statement> before = file.statements().subList(0, file.statements().indexOf(call));
    Statement lastDeclaration =
        Streams.findLast(
                before.stream()
                    .filter(it -> it.is("declaration", "use", "implicitNone", "unitStart")))
            .orElse(call);
    Change change = new Change(file).delete(procedure).delete(call);
    for (Statement statement :
        procedure.body().stream()
            .flatMap(Construct::statements)
            .filter(it -> !it.is("implicitNone", "use"))
            .toList()) {
      if (!statement.is("declaration")) {
        change.append(
            call,
            IntStream.range(0, statement.tokens().size())
                .boxed()
                .flatMap(
                    i ->
                        (statement.word(i - 1).equals("%")
                                ? List.of(statement.tokens().get(i))
                                : values.getOrDefault(
                                    statement.word(i), List.of(statement.tokens().get(i))))
                            .stream())
                .toList());
      } else if (statement.declared().map(statement::spelling).noneMatch(values::containsKey)) {
        change.append(lastDeclaration, statement.tokens());
      }
    }
    return change.edit();
  }
}
