package offcut.lang.fortran.passes;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.lang.api.Pass;
import offcut.lang.c.DirectiveEdits;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;

/** Runs C's passes on a directive in C's spelling, and keeps its {@code end} line in step. */
final class DirectivePasses {
  private DirectivePasses() {}

  static Pass<FortranFile> of(DirectiveEdits pass) {
    return file ->
        file.constructs()
            .filter(it -> it.head().is("directive") && !it.head().construct().get(0).equals("end"))
            .flatMap(
                directive ->
                    pass.on(inC(directive.head())).stream()
                        .flatMap(simpler -> rewrite(directive, simpler, file)));
  }

  /** A section's parentheses become brackets, since C has its colon only in those. */
  private static String inC(Statement directive) {
    List<String> words = new ArrayList<>(directive.tokens());
    words.set(0, directive.word(0).substring(2));
    directive
        .body()
        .children("constructWord")
        .forEach(
            word -> words.set(word.first(), directive.spelling(word).replaceFirst("^do$", "for")));
    for (Phrase clause : directive.body().children("clause")) {
      words.set(clause.first(), directive.word(clause.first()));
      clause
          .all("reference")
          .flatMap(reference -> reference.children("arguments").stream())
          .forEach(
              list -> {
                words.set(list.first(), "[");
                words.set(list.end() - 1, "]");
              });
    }
    return String.join(" ", words);
  }

  /**
   * A loop whose directive no longer needs it may go too, which pays for the new {@code end} line.
   */
  private static Stream<Edit> rewrite(Construct directive, String inC, FortranFile file) {
    String text = "!$" + inC.replaceFirst("\\bfor\\b", "do").replace('[', '(').replace(']', ')');
    Statement simpler = new FortranFile(Source.of(text), SourceForm.FREE).statements().get(0);
    Change change =
        new Change(file).replace(directive.head(), directive.head().body(), simpler.tokens());
    List<String> ending =
        Stream.concat(Stream.of(simpler.word(0), "end"), simpler.construct().stream()).toList();
    if (!simpler.construct().equals(directive.head().construct())) {
      // The end line of a loop's directive is optional, and any other needs one.
      boolean needsEnd = !new Construct(simpler, List.of(), Optional.empty()).isLoopDirective();
      directive.end().ifPresent(change::delete);
      if (needsEnd) {
        change.append(Streams.findLast(directive.statements()).orElseThrow(), ending);
      }
      if (needsEnd && directive.isLoopDirective()) {
        Edit withLoop = change.edit();
        directive.body().forEach(change::delete);
        return Stream.of(withLoop, change.edit());
      }
    }
    return Stream.of(change.edit());
  }
}
