package offcut.lang.fortran.isolate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.lang.fortran.names.Mention;
import offcut.lang.fortran.names.Symbols;
import offcut.lang.fortran.passes.Arguments;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Item;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;

/**
 * Writes modules in the place of those whose source is not at hand, such as an installed library's.
 * Each name is declared as its uses suggest: a type, a kind, a subroutine, an array or a scalar.
 * Its own type is a guess, so there is a candidate for each of the usual ones, as a scalar and as
 * an array.
 */
public final class StandIns {
  /** What a name that is only used without subscripts is taken for. */
  private enum Whole {
    SCALAR,
    ALLOCATABLE_SCALAR,
    ARRAY
  }

  private final FortranFile file;
  private final Symbols symbols;

  /** The mentions of the names that each missing module must give, by its own word for them. */
  private final Map<String, ListMultimap<String, Mention>> wanted = new LinkedHashMap<>();

  private StandIns(FortranFile file) {
    this.file = file;
    symbols = new Symbols(file);
    ModuleInliner.missingIn(file)
        .forEach(module -> wanted.put(module, LinkedListMultimap.create()));
    for (Statement use : file.statements().stream().filter(it -> it.is("use")).toList()) {
      ListMultimap<String, Mention> names = wanted.get(use.neededUnits().findFirst().orElseThrow());
      for (Item item : names == null ? List.<Item>of() : use.items()) {
        symbols
            .listedAt(use, item.phrase().first())
            .ifPresent(
                it ->
                    requireNonNull(names)
                        .putAll(
                            use.word(item.phrase().end() - 1),
                            Iterables.concat(it.listings(), it.uses())));
      }
    }
    // Nothing says which module gives a name that no only list has, so the first one that may does.
    file.statements().stream()
        .filter(it -> it.is("use") && !it.hasOnlyList())
        .flatMap(use -> use.neededUnits().map(wanted::get).filter(Objects::nonNull))
        .findFirst()
        .ifPresent(
            names ->
                symbols.unknown().stream()
                    .filter(this::isNoIntrinsic)
                    .forEach(it -> names.put(it.symbol().name(), it)));
  }

  /** The file is in the flat form, as are the candidates. None if it lacks no module. */
  public static List<Source> before(FortranFile file) {
    StandIns standIns = new StandIns(file);
    return Stream.of("integer", "real")
        .filter(any -> !standIns.wanted.isEmpty())
        .flatMap(type -> Stream.of(Whole.values()).map(whole -> standIns.modules(type, whole)))
        .map(modules -> modules + file.source().text())
        .distinct()
        .map(text -> Source.of(text).verbatim())
        .toList();
  }

  /**
   * An unknown name with arguments may be an intrinsic function, and one in a directive a keyword.
   */
  private boolean isNoIntrinsic(Mention use) {
    return !use.statement().is("directive") && !Arguments.isCall(use);
  }

  private String modules(String type, Whole whole) {
    List<String> lines = new ArrayList<>();
    wanted.forEach(
        (module, names) -> {
          lines.add("module " + module);
          if (file.statements().stream().anyMatch(it -> it.is("implicitNone"))) {
            lines.add("implicit none");
          }
          Multimaps.asMap(names)
              .forEach((name, uses) -> lines.addAll(declare(name, uses, type, whole)));
          lines.add("end");
        });
    return new FortranFile(Source.of(String.join("\n", lines)), SourceForm.FREE)
        .in(SourceForm.FLAT)
        .text();
  }

  private List<String> declare(String name, List<Mention> mentions, String type, Whole whole) {
    List<Mention> uses = mentions.stream().filter(it -> it.role() != Mention.Role.LISTING).toList();
    if (uses.stream()
        .anyMatch(it -> it.statement().word(it.token() - 2).matches("type|class|extends"))) {
      List<String> lines = Lists.newArrayList("type " + name);
      symbols
          .unknownComponents()
          .forEach(it -> lines.add(variable(it.name(), it.uses(), type, whole)));
      lines.add("end type");
      return lines;
    } else if (uses.stream().anyMatch(it -> it.statement().word(it.token() - 1).equals("call"))) {
      return List.of("external " + name);
    } else if (uses.stream()
        .anyMatch(it -> it.statement().word(it.token() + 2).equals(")") && Arguments.isCall(it))) {
      return List.of(type + ", external :: " + name);
    }
    // Integers, reals and logicals all have a kind 8, and it suits a bound too.
    boolean isConstant =
        uses.stream()
            .anyMatch(
                it ->
                    it.statement().is("declaration", "unitStart")
                        || !it.statement().word(it.token()).equals(it.symbol().name()));
    return List.of(
        isConstant ? "integer, parameter :: " + name + " = 8" : variable(name, uses, type, whole));
  }

  private static String variable(String name, List<Mention> uses, String type, Whole whole) {
    int rank = uses.stream().mapToInt(it -> Arguments.actualsOf(it).size()).max().orElse(0);
    return rank == 0 && whole != Whole.ARRAY
        ? type + (whole == Whole.SCALAR ? " " : ", allocatable :: ") + name
        : type
            + ", allocatable :: "
            + name
            + "("
            + String.join(",", Collections.nCopies(Math.max(1, rank), ":"))
            + ")";
  }
}
