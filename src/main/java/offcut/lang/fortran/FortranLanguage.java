package offcut.lang.fortran;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Progress;
import offcut.core.Size;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Runner;
import offcut.lang.api.Constraints;
import offcut.lang.api.Language;
import offcut.lang.api.Likeness;
import offcut.lang.api.Outline;
import offcut.lang.api.PassListing;
import offcut.lang.api.PassOptions;
import offcut.lang.api.ProgramFile;
import offcut.lang.api.ProgramText;
import offcut.lang.api.Reducer;
import offcut.lang.api.SourceChange;
import offcut.lang.directive.Clauses;
import offcut.lang.fortran.check.FortranProgramText;
import offcut.lang.fortran.isolate.FortranInliner;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.names.Scopes;
import offcut.lang.fortran.passes.DirectivePasses;
import offcut.lang.fortran.passes.FortranPassTable;
import offcut.lang.fortran.replay.FortranPieces;
import offcut.lang.fortran.replay.ReplayText;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Lexer;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.replay.Piece;
import offcut.toolchain.UsersFiles;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.UsualFlags;

/** Fortran in one of its two source forms, with OpenMP and OpenACC. */
public record FortranLanguage(SourceForm form) implements Language {
  public static final FortranLanguage FREE = new FortranLanguage(SourceForm.FREE);
  public static final FortranLanguage FIXED = new FortranLanguage(SourceForm.FIXED);

  @Override
  public boolean reads(String fileType) {
    return SourceNames.isFortran("." + fileType)
        && SourceNames.isFixedForm(fileType) == form.isFixed();
  }

  @Override
  public Language under(Command command) {
    return form.isFixed() && UsualFlags.hasLongFixedLines(command)
        ? new FortranLanguage(SourceForm.LONG_FIXED)
        : this;
  }

  @Override
  public Size size(String text) {
    return Lexer.size(text, form);
  }

  @Override
  public Reducer newReducer(PassOptions options, Runner runner, Progress progress) {
    return new FortranReducer(form, options, progress);
  }

  @Override
  public Optional<Outline> outline(String text) {
    return Optional.of(FortranOutline.of(new FortranFile(Source.of(text), form)));
  }

  @Override
  public String fence(Constraints constraints) {
    return "fortran";
  }

  @Override
  public String lineComment() {
    return "!";
  }

  /** Edits are of whole lines, whose blanks count in fixed form. */
  @Override
  public Source read(String text) {
    return Source.of(text).verbatim();
  }

  @Override
  public List<PassListing<FortranProgram>> passes() {
    return FortranPassTable.ALL;
  }

  @Override
  public List<List<Edit>> nearbyEdits(Source result, Constraints constraints) {
    FortranProgram file = new FortranProgram(result, form);
    return Stream.of(
            "replace-type",
            "drop-clause",
            "simplify-clause",
            "drop-specifier",
            "drop-rank",
            "value-to-constant",
            "shorten-construct")
        .map(pass -> FortranPassTable.edits(pass, file).toList())
        .toList();
  }

  @Override
  public List<SourceChange> simplerDirectives(Source file, int line, Constraints constraints) {
    return DirectivePasses.workarounds(new FortranFile(file.verbatim(), form), line);
  }

  @Override
  public List<SourceChange> compilingForDevice(
      Source file, Predicate<String> isWanted, boolean isOpenAcc, Constraints constraints) {
    return DirectivePasses.compilingForDevice(
        new FortranFile(file.verbatim(), form), isWanted, isOpenAcc);
  }

  @Override
  public Predicate<Source> validityCheck(Source base, Constraints constraints) {
    return FortranValidity.asIn(new FortranProgram(base, form), constraints);
  }

  /** It is valid in both forms. */
  @Override
  public Optional<Source> trivialProgram(Command command) {
    // Only a program with a region gets as far as the device's tools.
    String region =
        command.has(Role.OPENMP)
            ? "!$omp target\n!$omp end target\n"
            : "!$acc parallel\n!$acc end parallel\n";
    String regions =
        command.has(Role.OFFLOAD) && command.has(Role.OPENMP, Role.OPENACC) ? region : "";
    return Optional.of(Source.of("      program trivial\n" + regions + "      end\n"));
  }

  @Override
  public Likeness likeness(String text) {
    List<Statement> statements = new FortranFile(Source.of(text), form).statements();
    Set<String> clauses =
        statements.stream()
            .flatMap(
                statement ->
                    statement.body().children("clause").stream()
                        .map(clause -> statement.word(clause.first())))
            .filter(name -> !Clauses.isCommon(name))
            .collect(toCollection(TreeSet::new));
    return Likeness.of(
        clauses,
        statements.stream()
            .flatMap(
                statement ->
                    IntStream.range(0, statement.tokens().size())
                        .mapToObj(
                            i ->
                                i == 0 || statement.is("directive")
                                    ? statement.word(i)
                                    : statement.word(i).replaceFirst("(?s)^[\\w.'\"].*", "x")))
            .toList());
  }

  @Override
  public Optional<ProgramText> programText() {
    return Optional.of(new FortranProgramText(form));
  }

  @Override
  public List<Piece> pieces(ProgramFile source) throws InterruptedException {
    Command command = source.compiler().command();
    List<FortranFile> files = new ArrayList<>();
    for (int i = 0; i < command.sources().size(); i++) {
      if (i != source.index() && SourceNames.isFortran(command.sources().get(i))) {
        files.add(forReplay(source, i));
      }
    }
    FortranFile own = forReplay(source, source.index());
    files.add(0, own);
    String name = new UsersFiles(command).nameOf(command.sources().get(source.index()));
    return new FortranPieces(own, new Scopes(files), name).find();
  }

  private FortranFile forReplay(ProgramFile program, int index) throws InterruptedException {
    Command command = program.compiler().command().only(index);
    boolean isFixed = SourceNames.isFixedForm(SourceNames.extensionOf(command.fileName()));
    SourceForm form =
        index == program.index() ? this.form : isFixed ? SourceForm.FIXED : SourceForm.FREE;
    FortranInliner inliner = new FortranInliner(program.compiler().running(command), form);
    ReplayText text = new ReplayText(Text.withoutByteOrderMark(program.texts().get(index)), form);
    String resolved =
        program.buildMacros().stream().anyMatch(text.marked()::contains)
            ? text.marked()
            : inliner.preprocessed(text.marked());
    return new FortranFile(
        inliner.withIncludes(Source.of(text.restored(resolved)).verbatim()), form);
  }
}
