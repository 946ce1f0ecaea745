package offcut.lang.fortran.names;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/**
 * A name of Fortran with all that its scope says of it.
 *
 * @param statements those that declare it or give it an attribute. A dummy argument that has none
 *     has its header, and any other implicit variable has none.
 * @param scope the unit, type or block that has it; nothing for a main program with no first
 *     statement
 */
public record Declared(
    String name,
    Sort sort,
    FortranFile file,
    Optional<Construct> scope,
    List<Statement> statements) {
  /** What a name is. */
  public enum Sort {
    VARIABLE,
    CONSTANT,
    PROCEDURE,
    TYPE,
    /** A generic name, an external procedure, or an associate name. */
    OTHER
  }

  /** The statement that gives its type. */
  public Optional<Statement> typing() {
    return statements.stream().filter(statement -> statement.is("declaration")).findFirst();
  }

  /** Its item in one of its statements, with any shape and initial value. */
  public Optional<Phrase> itemIn(Statement statement) {
    return statement
        .body()
        .all("entity", "item", "argument")
        .filter(item -> statement.word(item.first()).equals(name))
        .filter(item -> !statement.is("declaration") || item.is("entity"))
        .findFirst();
  }

  /**
   * Its type as it is spelled, in lower case. Without a declaration it follows from the first
   * letter.
   */
  public String type() {
    return typing()
        .map(statement -> statement.spelling(statement.body().child("typeSpec").orElseThrow()))
        .orElse(name.matches("[i-n].*") ? "integer" : "real");
  }

  /** The name of its derived type, if it has one. */
  public Optional<String> derivedType() {
    return Text.find(Pattern.compile("^(?:type|class) \\( (\\w+)"), type())
        .map(found -> found.group(1));
  }

  public boolean has(String attribute) {
    return statements.stream()
        .anyMatch(
            statement ->
                statement.keyword().equals(attribute)
                    || statement.attributes().stream()
                        .anyMatch(it -> statement.word(it.first()).equals(attribute)));
  }

  /** The bounds of each dimension as they are spelled. A scalar has none. */
  public List<String> dimensions() {
    for (Statement statement : statements) {
      Optional<Phrase> own =
          itemIn(statement)
              .filter(item -> statement.word(item.first() + 1).equals("("))
              .flatMap(item -> item.all("arguments").findFirst());
      Optional<Phrase> shared =
          statement.attributes().stream()
              .filter(it -> statement.word(it.first()).equals("dimension"))
              .flatMap(it -> it.child("arguments").stream())
              .findFirst();
      Optional<Phrase> list = own.or(() -> shared);
      if (list.isPresent()) {
        return Lists.transform(list.get().children("argument"), statement::spelling);
      }
    }
    return List.of();
  }

  /** For a procedure or a type, all of its definition. */
  public Construct definition() {
    return file.constructOf(statements.get(0));
  }
}
