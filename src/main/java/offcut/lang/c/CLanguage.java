package offcut.lang.c;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.core.Progress;
import offcut.core.Size;
import offcut.core.Source;
import offcut.exec.Runner;
import offcut.lang.api.Constraints;
import offcut.lang.api.Language;
import offcut.lang.api.Likeness;
import offcut.lang.api.Modules;
import offcut.lang.api.Outline;
import offcut.lang.api.PassListing;
import offcut.lang.api.PassOptions;
import offcut.lang.api.ProgramFile;
import offcut.lang.api.ProgramText;
import offcut.lang.api.Reducer;
import offcut.lang.api.SourceChange;
import offcut.lang.c.analysis.ValidityCheck;
import offcut.lang.c.check.CProgramText;
import offcut.lang.c.include.CppModules;
import offcut.lang.c.include.StandardHeaders;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.NearbyEdits;
import offcut.lang.c.passes.PassTable;
import offcut.lang.c.passes.SourceWorkarounds;
import offcut.lang.c.replay.CPieces;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Lexer;
import offcut.lang.c.syntax.Tree;
import offcut.lang.directive.Clauses;
import offcut.lang.marker.LineMarkers;
import offcut.lang.replay.Piece;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.CompilerFamily;

/** C and C++, with CUDA, HIP, OpenCL, OpenMP and OpenACC. */
public final class CLanguage implements Language {
  private static final Pattern DIALECT =
      Pattern.compile("(c|c\\+\\+|cl|cuda|cu|hip)(-header)?|.*cpp-output");
  private static final Map<String, String> REGIONS =
      Map.of("OpenMP", "#pragma omp target\n", "OpenACC", "#pragma acc parallel\n");

  @Override
  public boolean reads(String fileType) {
    return SourceNames.isCFamily("." + fileType) || DIALECT.matcher(fileType).matches();
  }

  @Override
  public Size size(String text) {
    return Lexer.size(text);
  }

  @Override
  public Reducer newReducer(PassOptions options, Runner runner, Progress progress) {
    return new CReducer(options, runner, progress);
  }

  @Override
  public Optional<Outline> outline(String text) {
    return Optional.of(COutline.of(text));
  }

  @Override
  public String fence(Constraints constraints) {
    return constraints.cpp() ? "cpp" : "c";
  }

  @Override
  public Source read(String text) {
    return LineMarkers.read(text);
  }

  @Override
  public List<PassListing<Program>> passes() {
    return PassTable.ALL;
  }

  @Override
  public List<List<Edit>> nearbyEdits(Source result, Constraints constraints) {
    return NearbyEdits.byKind(new Program(result, constraints));
  }

  @Override
  public List<SourceChange> workarounds(
      Source original, Source result, Constraints constraints, CompilerFamily family) {
    return SourceWorkarounds.of(
        new Program(original, constraints),
        new Program(result, constraints),
        family.variants().unoptimisedAttribute());
  }

  @Override
  public List<SourceChange> simplerDirectives(Source file, int line, Constraints constraints) {
    return SourceWorkarounds.ofDirectives(new Program(file, constraints), line);
  }

  @Override
  public List<SourceChange> compilingForDevice(
      Source file, Predicate<String> isWanted, boolean isOpenAcc, Constraints constraints) {
    return SourceWorkarounds.compilingForDevice(
        new Program(file, constraints), isWanted, isOpenAcc);
  }

  @Override
  public Predicate<Source> validityCheck(Source base, Constraints constraints) {
    ValidityCheck known = ValidityCheck.of(new Program(base, constraints));
    return candidate -> ValidityCheck.of(new Program(candidate, constraints)).addsNothingTo(known);
  }

  /** It has one kernel or offload region, if the command has any. */
  @Override
  public Optional<Source> trivialProgram(Command command) {
    String kernel = Targets.hasKernels(command) ? "__attribute__((global)) void kernel() {}\n" : "";
    String region = REGIONS.getOrDefault(Targets.model(command).orElse(""), "");
    return Optional.of(Source.of(kernel + "int main(void) {\n" + region + "{}\nreturn 0;\n}\n"));
  }

  @Override
  public Optional<Modules> modules(Command command) {
    return command.isCpp() ? Optional.of(new CppModules()) : Optional.empty();
  }

  @Override
  public Likeness likeness(String text) {
    Tree tree = Tree.parse(text);
    Set<String> features = new TreeSet<>();
    tree.nodes(Kind.CLAUSE).forEach(clause -> features.add(clause.word(0)));
    tree.nodes(Kind.MODIFIER).forEach(modifier -> features.add(modifier.word(0)));
    features.removeIf(Clauses::isCommon);
    Set<String> directiveWords = new HashSet<>();
    tree.nodes(Kind.CONSTRUCT)
        .forEach(node -> directiveWords.addAll(List.of(node.spelling().split(" ", -1))));

    List<String> words = new ArrayList<>();
    for (int i = 0; i < tree.tokens().count(); i++) {
      String word = tree.tokens().spelling(i);
      if (word.matches("(?s)__.*|(omp|acc)_\\w+|atomic|critical|simd")) {
        features.add(word);
      }
      boolean isName = tree.tokens().isIdentifier(i) && !directiveWords.contains(word);
      words.add(isName ? "x" : word.replaceFirst("(?s)^[\\d\"'].*", "0"));
    }
    return Likeness.of(features, words);
  }

  @Override
  public Optional<ProgramText> programText() {
    return Optional.of(new CProgramText());
  }

  @Override
  public List<Piece> pieces(ProgramFile file) throws InterruptedException {
    return CPieces.of(file);
  }

  @Override
  public boolean includesLibrary(String text) {
    return StandardHeaders.hasLibraries(text);
  }
}
