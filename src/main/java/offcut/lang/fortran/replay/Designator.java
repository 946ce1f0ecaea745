package offcut.lang.fortran.replay;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.lang.fortran.names.Declared;
import offcut.lang.fortran.names.Scopes;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.replay.NumberType;

/**
 * A reference to a variable or a component, as the slot that it reads.
 *
 * @param value the tokens that give the whole slot
 * @param bounds those that give the array which has the slot's bounds
 * @param last the variable or the component that it ends in
 * @param subscripts those that choose from the slot
 */
record Designator(
    String value,
    String bounds,
    Declared last,
    int rank,
    List<String> guards,
    Optional<Phrase> subscripts) {
  private static final Map<String, NumberType.Sort> SORTS =
      Map.of(
          "integer", NumberType.Sort.SIGNED,
          "logical", NumberType.Sort.LOGICAL,
          "real", NumberType.Sort.REAL,
          "complex", NumberType.Sort.COMPLEX);

  /**
   * Nothing unless it ends in a number or an array of numbers whose size is known, and no more than
   * one of its lists of subscripts has any of the varying names.
   */
  static Optional<Designator> of(
      Statement statement, Phrase reference, Declared root, Scopes scopes, Set<String> varying) {
    List<Phrase> parts = reference.is("name") ? List.of(reference) : reference.children();
    Designator path = new Designator("", "", root, 0, List.of(), Optional.empty());
    for (int i = 0; i < parts.size(); i++) {
      String name = statement.spelling(parts.get(i));
      Optional<Declared> part = i == 0 ? Optional.of(root) : scopes.component(path.last, name);
      if (!parts.get(i).is("name")
          || part.filter(it -> it.sort() == Declared.Sort.VARIABLE).isEmpty()) {
        return Optional.empty();
      }
      Optional<Phrase> list =
          i + 1 < parts.size() && parts.get(i + 1).is("arguments")
              ? Optional.of(parts.get(++i))
              : Optional.empty();
      String whole = (i == (list.isPresent() ? 1 : 0) ? "" : path.value + " % ") + name;
      List<String> dimensions = part.get().dimensions();
      boolean isFixed =
          i + 1 < parts.size()
              && list.filter(
                      it ->
                          statement.tokens(it).stream()
                              .map(Ascii::toLowerCase)
                              .noneMatch(word -> varying.contains(word) || word.equals(":")))
                  .isPresent();
      boolean spans = !dimensions.isEmpty() && !isFixed;
      List<String> guards =
          Streams.concat(path.guards.stream(), guardsOf(part.get(), whole)).toList();
      if ((path.rank > 0 && (spans || guards.size() > path.guards.size()))
          || dimensions.stream().anyMatch(bound -> bound.matches(".*(\\*|\\.\\.)"))) {
        return Optional.empty();
      }
      path =
          spans
              ? new Designator(whole, whole, part.get(), dimensions.size(), guards, list)
              : new Designator(
                  whole + list.map(it -> " " + statement.spelling(it)).orElse(""),
                  path.bounds,
                  part.get(),
                  path.rank,
                  guards,
                  path.subscripts);
    }
    return Optional.of(path).filter(it -> it.sort().isPresent());
  }

  private static Stream<String> guardsOf(Declared part, String whole) {
    return Stream.of("optional present", "allocatable allocated", "pointer associated")
        .map(Text::words)
        .filter(pair -> part.has(pair.get(0)))
        .map(pair -> pair.get(1) + "(" + whole + ")");
  }

  private Optional<NumberType.Sort> sort() {
    String type =
        last.type().replaceFirst("^double ?precision", "real").replaceFirst("^double ", "");
    return Optional.ofNullable(SORTS.get(Text.words(type).get(0)));
  }

  String lastName() {
    return value.replaceFirst(" \\([^%]*$", "").replaceFirst(".* ", "");
  }

  boolean isPlain() {
    return !value.contains(" ");
  }

  boolean isAllocatable() {
    return last.dimensions().stream().anyMatch(bound -> bound.endsWith(":"));
  }

  Slot slot(String name) {
    return new Slot(
        name, value, bounds, sort().orElseThrow(), rank, guards, isAllocatable(), isPlain());
  }
}
