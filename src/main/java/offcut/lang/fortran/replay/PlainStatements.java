package offcut.lang.fortran.replay;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import offcut.core.Span;
import offcut.lang.directive.Clauses;
import offcut.lang.directive.ConstructName;
import offcut.lang.directive.MapClauses;
import offcut.lang.fortran.names.Declared;
import offcut.lang.fortran.names.Scopes;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.lower.Brackets;

/**
 * The statements of a piece of Fortran with its inputs as plain variables.
 *
 * <pre>
 * mesh%tiles(t)%u(j, k)    u(j, k)    where the piece does not change t
 * cells(i)%mass            mass(i)
 * </pre>
 *
 * Input and output, directives that only move data, and the calls of subroutines that cannot be
 * taken along are left out.
 */
final class PlainStatements {
  private static final Pattern OF_THE_WORLD =
      Pattern.compile(
          "print|write|read|open|close|flush|inquire|rewind|format|stop|error|deallocate");
  private static final Pattern LISTS_DATA =
      Pattern.compile(
          "map|shared|linear|aligned|attach|no_create|\\w*(private|reduction|copy\\w*|create|present|ptr|addr)");
  private static final String PIECE = "piece";

  final List<Slot> slots = new ArrayList<>();
  final List<List<String>> statements = new ArrayList<>();
  final Needs needs;

  /**
   * The slots that the piece may change, that it sets before it reads them, and that it allocates.
   */
  final Set<Integer> changed = new TreeSet<>();

  final Set<Integer> setFirst = new HashSet<>();
  final Set<Integer> allocated = new HashSet<>();

  /** The names of the clauses that list each slot. */
  final SetMultimap<Integer, String> clauses = HashMultimap.create();

  private final FortranFile file;
  private final Scopes scopes;

  private final Span span;
  private final Set<String> varying = new HashSet<>();
  private final Set<String> taken = Sets.newHashSet(PIECE);
  private boolean isPossible = true;
  private boolean leaves;

  PlainStatements(FortranFile file, Scopes scopes, List<Statement> code) {
    this.file = file;
    this.scopes = scopes;

    span = Span.of(code.get(0).start(), code.get(code.size() - 1).end());
    needs = new Needs(scopes);
    for (Statement statement : code) {
      statement.body().all("assignment").forEach(it -> varying.add(statement.word(it.first())));
      statement
          .body()
          .child("name")
          .filter(any -> statement.keyword().equals("do"))
          .ifPresent(it -> varying.add(statement.spelling(it)));
      statement.tree().all("reference").forEach(it -> taken.add(statement.word(it.first())));
    }
    Map<Statement, List<String>> plain = new HashMap<>();
    code.stream().filter(it -> !it.is("directive")).forEach(it -> plain.put(it, rewrite(it)));
    for (Statement statement : code) {
      statements.add(
          statement.is("directive") ? directive(statement) : requireNonNull(plain.get(statement)));
    }
    statements.removeIf(List::isEmpty);
    if (leaves) {
      statements.add(0, List.of(PIECE, ":", "block"));
      statements.add(List.of("end", "block", PIECE));
    }
  }

  /** False if the piece needs something that is no number or array of numbers. */
  boolean isPossible() {
    return isPossible;
  }

  private List<String> rewrite(Statement statement) {
    Phrase action =
        statement.is("logicalIf")
            ? statement.body().child("action").orElseThrow().children().get(0)
            : statement.body();
    String keyword = action.is("assignment") ? "" : statement.word(action.first());
    boolean isLeftOut =
        (action.is("other") && OF_THE_WORLD.matcher(keyword).matches())
            || (action.is("call")
                && !takesAlong(statement, action.child("reference").orElseThrow()));
    if (isLeftOut) {
      return statement.tree().child("label").isEmpty()
          ? List.of()
          : List.of(statement.word(0), "continue");
    }
    isPossible &=
        !(action.is("assignment") && statement.word(action.children().get(0).end()).equals("=>"));
    List<String> tokens = write(statement, statement.tree());
    if (keyword.equals("return")) {
      leaves = true;
      tokens =
          ImmutableList.<String>builder()
              .addAll(tokens.subList(0, tokens.size() - 1))
              .add("exit", PIECE)
              .build();
    }
    return tokens;
  }

  /** A subroutine of another file has not been seen to go wrong, so it is not worth its tokens. */
  private boolean takesAlong(Statement call, Phrase callee) {
    String name = call.word(callee.first());
    return callee.children("name").size() == 1
        && scopes
            .find(name, file, call)
            .or(() -> scopes.external(name))
            .filter(
                it ->
                    it.sort() == Declared.Sort.PROCEDURE
                        && it.file().equals(file)
                        && it.name().equals(name))
            .filter(it -> !it.definition().statements().toList().contains(call))
            .filter(needs::addProcedure)
            .isPresent();
  }

  private List<String> write(Statement statement, Phrase phrase) {
    if (phrase.is("reference") || (phrase.is("name") && isCounter(statement, phrase))) {
      return reference(statement, phrase);
    } else if (phrase.is("literal")) {
      statement
          .nameAt(phrase.first())
          .ifPresent(kind -> needs.addIfConstant(kind, file, statement));
    }
    return writeParts(statement, phrase);
  }

  private static boolean isCounter(Statement statement, Phrase name) {
    return statement.is("blockStart")
        && statement.body().children().contains(name)
        && statement.word(name.end()).equals("=");
  }

  private List<String> writeParts(Statement statement, Phrase phrase) {
    List<String> tokens = new ArrayList<>();
    int position = phrase.first();
    for (Phrase child : phrase.children()) {
      tokens.addAll(
          statement.tokens().subList(position, Math.min(child.first(), statement.tokens().size())));
      tokens.addAll(write(statement, child));
      position = child.end();
    }
    tokens.addAll(
        statement.tokens().subList(position, Math.min(phrase.end(), statement.tokens().size())));
    return tokens;
  }

  private List<String> reference(Statement statement, Phrase reference) {
    String name = statement.word(reference.first());
    String before = statement.word(reference.first() - 1);
    String after = statement.word(reference.end());
    boolean isApplied = statement.word(reference.first() + 1).equals("(");
    Optional<Declared> found = scopes.find(name, file, statement);
    boolean isLabel = before.matches("exit|cycle|go|call");
    boolean isKeyword =
        before.matches("[(,]") && after.matches("=>?") && !isImpliedCounter(statement, reference);
    if (isLabel
        || isKeyword
        || found
            .filter(it -> it.file().equals(file) && span.contains(it.statements().get(0)))
            .isPresent()) {
      return writeParts(statement, reference);
    }
    if (found.isEmpty()
        && !isApplied
        && scopes.allowsImplicit(file, statement)
        && !isMacro(statement, reference)) {
      found =
          Optional.of(
              new Declared(name, Declared.Sort.VARIABLE, file, Optional.empty(), List.of()));
    }
    boolean isFunction =
        isApplied
            && found
                .filter(it -> it.sort() == Declared.Sort.VARIABLE && !it.dimensions().isEmpty())
                .isEmpty();
    if (found.filter(it -> it.sort() == Declared.Sort.VARIABLE).isPresent() && !isFunction) {
      return variable(statement, reference, found.get());
    }
    Optional<Declared> callee =
        found.filter(it -> it.sort() == Declared.Sort.PROCEDURE).or(() -> scopes.external(name));
    if (callee.isPresent() && found.filter(it -> it.sort() == Declared.Sort.CONSTANT).isEmpty()) {
      // Inside a function, its name is the variable of its result.
      if (!isApplied) {
        return variable(statement, reference, resultOf(callee.get()));
      }
      isPossible &= needs.addProcedure(callee.get());
    } else {
      isPossible &= found.filter(it -> it.sort() != Declared.Sort.CONSTANT).isEmpty();
      needs.addIfConstant(name, file, statement);
    }
    return writeParts(statement, reference);
  }

  private static Declared resultOf(Declared function) {
    return new Declared(
        function.name(), Declared.Sort.VARIABLE, function.file(), Optional.empty(), List.of());
  }

  /**
   * As the i of {@code forall (i = 1:n)} or {@code [(i, i = 1, n)]}, and unlike the keyword of an
   * argument.
   */
  private static boolean isImpliedCounter(Statement statement, Phrase name) {
    return Collections.frequency(
                Lists.transform(statement.tokens(), Ascii::toLowerCase),
                statement.word(name.first()))
            > 1
        ? statement.spelling(statement.body()).matches(".*(\\[ \\(|/ \\(|forall).*")
        : statement.spelling(statement.body()).matches("(do concurrent|forall).*");
  }

  private boolean isMacro(Statement statement, Phrase name) {
    String token = statement.tokens().get(name.first());
    return Pattern.compile("(?m)^\\s*#\\s*define\\s+" + Pattern.quote(token) + "\\b")
        .matcher(file.source().text())
        .find();
  }

  /**
   * Follows a reference through its components, to the slot and the subscripts that it stands for.
   */
  private List<String> variable(Statement statement, Phrase reference, Declared root) {
    Optional<Designator> path = Designator.of(statement, reference, root, scopes, varying);
    if (path.isEmpty()) {
      isPossible = false;
      return statement.tokens(reference);
    }
    List<String> subscripts =
        path.get().subscripts().map(list -> writeParts(statement, list)).orElse(List.of());
    int slot = Iterables.indexOf(slots, it -> it.value().equals(path.get().value()));
    boolean isSet =
        statement.body().all("assignment").anyMatch(it -> it.first() == reference.first())
            || reference.is("name");
    if (slot < 0) {
      slot = slots.size();
      slots.add(path.get().slot(nameFor(path.get())));
      List<String> rest =
          Lists.transform(
              statement.tokens().subList(reference.end(), statement.tokens().size()),
              Ascii::toLowerCase);
      if (isSet
          && path.get().rank() == 0
          && !rest.contains(path.get().lastName())
          && !statement.is("logicalIf")) {
        setFirst.add(slot);
      }
    }
    if ((isSet && !reference.is("name"))
        || statement.body().all("call").anyMatch(it -> it.contains(reference.first()))) {
      changed.add(slot);
    }
    if (statement.tokens().stream().anyMatch("allocate"::equalsIgnoreCase)
        && path.get().isAllocatable()
        && path.get().subscripts().isPresent()) {
      allocated.add(slot);
    }
    return ImmutableList.<String>builder().add(slots.get(slot).name()).addAll(subscripts).build();
  }

  private String nameFor(Designator path) {
    String name = path.lastName();
    for (int i = 2; !path.isPlain() && (!taken.add(name) || needs.names().contains(name)); i++) {
      name = path.lastName() + i;
    }
    return name;
  }

  private List<String> directive(Statement line) {
    ConstructName name = new ConstructName(line.construct());
    if (name.movesData() || line.construct().equals(List.of("wait"))) {
      return List.of();
    }
    List<Phrase> all = line.body().children("clause");
    StringBuilder text =
        new StringBuilder(
            Ascii.toLowerCase(
                String.join(
                    " ",
                    line.tokens()
                        .subList(0, all.isEmpty() ? line.tokens().size() : all.get(0).first()))));
    for (Phrase clause : all) {
      text.append(
          Clauses.assumesSurroundings(line.spelling(clause)) ? "" : " " + clause(line, clause));
    }
    // A scalar that was a component was copied with its variable, and now must be by itself.
    String components =
        changed.stream()
            .filter(
                slot ->
                    !slots.get(slot).isPlain()
                        && slots.get(slot).rank() == 0
                        && !clauses.containsKey(slot))
            .map(slot -> slots.get(slot).name())
            .collect(joining(" , "));
    boolean isOpenAcc = line.word(0).endsWith("acc");
    if (!components.isEmpty() && !name.hasAny("end") && name.offloads(isOpenAcc)) {
      text.append((isOpenAcc ? " copy ( " : " map ( ") + components + " )");
    }
    return Splitter.on(' ')
        .omitEmptyStrings()
        .splitToList(MapClauses.selfContained(text.toString()).replace("(", " ( "));
  }

  /** A clause with slots for its variables. It has no item that the piece does not use. */
  private String clause(Statement line, Phrase clause) {
    String name = line.word(clause.first());
    Optional<Phrase> list = clause.child("arguments");
    if (list.isEmpty() || !LISTS_DATA.matcher(name).matches()) {
      // Of the words in any other clause, only those that are declared are values.
      list.stream()
          .flatMap(it -> it.all("reference"))
          .filter(it -> scopes.find(line.word(it.first()), file, line).isPresent())
          .forEach(it -> reference(line, it));
      return line.spelling(clause);
    }
    String inside = line.spelling(list.get()).replaceAll("^\\( | \\)$", "");
    List<String> parts = Brackets.split(inside, ':');
    boolean hasModifiers = parts.size() > 1 && Clauses.startsWithModifiers(name);
    Set<String> names = new LinkedHashSet<>();
    for (String item : Brackets.split(parts.get(hasModifiers ? 1 : 0), ',')) {
      String path = item.strip().replaceFirst(" \\([^%]*\\)$", "");
      for (int slot = 0; slot < slots.size(); slot++) {
        if ((slots.get(slot).value() + " %").startsWith(path + " %")) {
          names.add(slots.get(slot).name());
          clauses.put(slot, name);
        }
      }
    }
    String items =
        String.join(" , ", names) + (parts.size() > 1 && !hasModifiers ? " : " + parts.get(1) : "");
    return names.isEmpty()
        ? ""
        : name + " ( " + (hasModifiers ? parts.get(0) + " : " : "") + items + " )";
  }
}
