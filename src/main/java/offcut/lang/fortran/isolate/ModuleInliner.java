package offcut.lang.fortran.isolate;

import com.google.common.collect.Streams;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import offcut.core.Source;
import offcut.exec.ParallelExecutor;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.names.Import;
import offcut.lang.fortran.passes.Change;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;
import offcut.store.InputLimits;
import offcut.toolchain.Compiler;

/**
 * Puts the modules that a result still uses before it. That comes last, when the result names
 * little of them, and each brings only what is named. A module is read only once something that
 * stays uses it.
 */
public final class ModuleInliner {
  /** How much of the modules goes into a candidate, from the least to the most. */
  public enum Extent {
    /** The declarations that are needed, and procedures without their code. */
    INTERFACES,
    /** The procedures that are needed have their code too. */
    CODE,
    WHOLE
  }

  private final ModuleSources sources;
  private final FortranFile user;
  private final int jobs;

  /** The user's file is in the flat form, as are the candidates. */
  public ModuleInliner(Compiler compiler, SourceForm form, FortranFile user, int jobs) {
    sources = new ModuleSources(compiler, form);
    this.user = user;
    this.jobs = jobs;
  }

  /** The modules that a file uses and does not have, but for those of the compiler. */
  public static Set<String> missingIn(FortranFile file) {
    Set<String> missing = new LinkedHashSet<>();
    file.statements().stream().flatMap(Statement::neededUnits).forEach(missing::add);
    file.top().stream().filter(it -> !it.isProcedure()).forEach(it -> missing.remove(it.name()));
    missing.removeIf(Import::isIntrinsic);
    return missing;
  }

  /** A module whose source is not found stays a {@code use}. */
  public FortranFile inline(Extent extent) throws InterruptedException {
    Map<String, String> texts = new LinkedHashMap<>();
    FortranFile result = user;
    while (true) {
      List<String> more =
          missingIn(result).stream()
              .filter(it -> sources.has(it) && !texts.containsKey(it))
              .toList();
      if (more.isEmpty()) {
        return result;
      }
      Streams.forEachPair(
          more.stream(),
          new ParallelExecutor(jobs).map(more, sources::textOf).stream(),
          texts::put);
      StringBuilder modules = new StringBuilder();
      Set<String> placed = new HashSet<>();
      texts.keySet().forEach(name -> place(name, texts, placed, modules));
      InputLimits.requireSize("The source with its modules", modules.length());
      result = new FortranFile(slice(modules.toString(), extent), SourceForm.FLAT);
    }
  }

  /** Each module comes before its users. */
  private static void place(
      String name, Map<String, String> texts, Set<String> placed, StringBuilder out) {
    String text = texts.get(name);
    if (text != null && placed.add(name)) {
      missingIn(new FortranFile(Source.of(text), SourceForm.FLAT))
          .forEach(it -> place(it, texts, placed, out));
      out.append(text);
    }
  }

  private Source slice(String modules, Extent extent) {
    Source whole = Source.of(modules + user.source().text()).verbatim();
    if (extent == Extent.WHOLE) {
      return whole;
    }
    FortranProgram program = new FortranProgram(whole, SourceForm.FLAT);
    Predicate<Statement> isUsers = statement -> statement.start() >= modules.length();
    return new Slicer(program)
        .cut(
            new Change(program.file()),
            code -> extent == Extent.CODE || isUsers.test(code.head()),
            listing -> isUsers.test(listing.statement()));
  }
}
