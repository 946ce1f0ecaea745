package offcut.lang.fortran.names;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import offcut.lang.fortran.syntax.Statement;

/**
 * Something that can be deleted once nothing uses it: a declared name, a module, or an import. All
 * components and bindings of one name are one symbol, so no expression's type has to be known.
 */
public final class Symbol {
  private final String name;
  private final List<Mention> listings = new ArrayList<>();
  private final List<Mention> uses = new ArrayList<>();
  private int outsideUses;

  Symbol(String name) {
    this.name = name;
  }

  void add(Mention mention) {
    (mention.role() == Mention.Role.LISTING ? listings : uses).add(mention);
    outsideUses += mention.role() == Mention.Role.USE ? 1 : 0;
  }

  public String name() {
    return name;
  }

  public List<Mention> listings() {
    return Collections.unmodifiableList(listings);
  }

  public List<Mention> uses() {
    return Collections.unmodifiableList(uses);
  }

  /** How many of its uses are outside its own definition. */
  public int outsideUses() {
    return outsideUses;
  }

  /** For a dummy argument, its place in its procedure's header. */
  public Optional<Mention> asDummy() {
    return listings.stream()
        .limit(1)
        .filter(it -> it.statement().is("unitStart") && it.item().isPresent())
        .findFirst();
  }

  /** The first statements of the procedures, types or modules that it names, and of interfaces. */
  public List<Statement> headers() {
    return listings.stream()
        .filter(it -> it.statement().is("unitStart", "typeStart") && it.item().isEmpty())
        .map(Mention::statement)
        .toList();
  }
}
