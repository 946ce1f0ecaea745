package offcut.toolchain.check;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.toolchain.Compiler;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect.Driven;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.Checks.Instrumenter;
import offcut.toolchain.family.CompilerFamily;

/**
 * The command lines that build a command's program for the checker, on the host. The sanitizers'
 * flags only instrument it: but for the address sanitizer, the checker's runtime takes the place of
 * their libraries.
 *
 * @param isOwn whether the command's own compiler builds it, and so takes all of its other flags
 */
public record HostBuild(Instrumenter by, Command command, boolean isOwn) {
  /** The folder of the headers that stand in for those of CUDA and HIP. */
  public static final String HEADERS = "offcut-include";

  public static final String RUNTIME = "offcut-runtime";

  /** What a build watches. The two kinds of instrumentation cannot be combined. */
  public enum Watch {
    ACCESSES,
    ADDRESSES
  }

  /** What local variables hold until the program sets them. */
  public enum Fill {
    NOTHING,
    PATTERN,
    ZEROES
  }

  private static final Pattern CLASHING =
      Pattern.compile(
          "-f(sanitize|lto|openmp|openacc|offload|omit-frame|check|init-|profile|[pP][iI][cCeE]|trivial-auto|fpe-trap).*|--coverage|-pg|--?(offload|cuda|hip|rocm|libomptarget).*");

  private static final String WRAPPED =
      "memcpy memmove memset memcmp pthread_mutex_lock pthread_mutex_unlock __cxa_guard_acquire __cxa_guard_release"
          + " _gfortran_runtime_error_at _gfortran_transfer_integer _gfortran_transfer_integer_write"
          + " _gfortran_transfer_real _gfortran_transfer_real_write _gfortran_transfer_logical_write"
          + " _gfortran_transfer_complex_write _gfortran_transfer_array _gfortran_transfer_array_write";

  /**
   * The ways to build it that this machine has. The reference's compiler comes first where that is
   * of another project, since the command's own is under suspicion.
   */
  public static List<HostBuild> all(Compiler users, Command command, CompilerFamily ofReference) {
    Optional<Instrumenter> own = users.family().checks().instrumenter();
    Set<Instrumenter> instrumenters = new LinkedHashSet<>();
    ofReference.checks().instrumenter().ifPresent(instrumenters::add);
    own.ifPresent(instrumenters::add);
    Lists.reverse(FamilyTable.ALL)
        .forEach(family -> family.checks().instrumenter().ifPresent(instrumenters::add));
    return instrumenters.stream()
        .map(
            by ->
                new HostBuild(
                    by, command, own.equals(Optional.of(by)) && !Targets.hasKernels(command)))
        .filter(
            build ->
                command.compiles().stream()
                    .allMatch(one -> build.findProgram(one.last(), languageOf(one)).isPresent()))
        .toList();
  }

  private static Driven languageOf(Command compile) {
    return compile.hasFortranSource() ? Driven.FORTRAN : compile.isCpp() ? Driven.CPP : Driven.C;
  }

  private boolean keeps(Invocation step, Driven language) {
    return isOwn
        && by.drivers().containsKey(language)
        && step.dialect().takesFlagsOf(command.dialect());
  }

  private Optional<String> findProgram(Invocation step, Driven language) {
    return keeps(step, language)
        ? Optional.of(step.program())
        : Optional.ofNullable(by.drivers().get(language))
            .flatMap(Executables::findAnyVersion)
            .map(Path::toString);
  }

  /** The name of its compiler, for a reader. */
  public String name() {
    Command first = command.compiles().get(0);
    return SourceNames.withoutFolder(findProgram(first.last(), languageOf(first)).orElseThrow());
  }

  /** Whether only OpenMP's {@code simd} directives are on. */
  public static boolean hasOnlySimd(Command compile) {
    return !compile.has(Role.OPENMP) && compile.has(Pattern.compile("-[fq]openmp-simd"));
  }

  /** Whether a source must be preprocessed before its directives can be read. */
  public static boolean hasMacros(Command compile) {
    return !compile.hasFortranSource()
        || SourceNames.extensionOf(compile.fileName()).matches("F.*|fpp")
        || compile.has(Pattern.compile("-cpp|-Mpreprocess|-fpp|-x.*-cpp-input"));
  }

  /** The compiler, and those flags of a compile that say what its source means. */
  private List<String> start(Command compile, boolean readsOriginal) {
    Invocation step = compile.last();
    boolean keepsAll = keeps(step, languageOf(compile));
    List<String> words = Lists.newArrayList(findProgram(step, languageOf(compile)).orElseThrow());
    if (Targets.hasKernels(compile)) {
      words.addAll(List.of("-I", HEADERS));
    }
    for (Flag flag : step.flags()) {
      boolean isOfBuild =
          flag.isInput()
              || flag.isSetting()
              || flag.is(CLASHING)
              || flag.is(
                  Role.OUTPUT,
                  Role.ACTION,
                  Role.LEVEL,
                  Role.DEBUG,
                  Role.OFFLOAD,
                  Role.OPENMP,
                  Role.OPENACC,
                  Role.WARNING,
                  Role.FLOATING_POINT,
                  Role.FOR_THE_BUILD,
                  Role.LINKER,
                  Role.LANGUAGE,
                  Role.SOURCE_FORM,
                  Role.NO_DEVICE_HEADERS,
                  Role.NO_DEVICE_LIBRARY);
      boolean isRead =
          readsOriginal
              || !flag.is(Role.PREPROCESSOR)
              || (compile.hasFortranSource() && flag.is(Role.INCLUDE_FOLDER));
      if (!isOfBuild && isRead && (keepsAll || flag.is(Role.PREPROCESSOR, Role.STANDARD))) {
        words.addAll(flag.words());
      }
    }
    if (!compile.hasFortranSource()) {
      words.addAll(List.of("-x", compile.isCpp() ? "c++" : "c"));
    } else {
      words.add(
          compile.fileTypes().stream().anyMatch(SourceNames::isFixedForm)
              ? "-ffixed-form"
              : "-ffree-form");
    }
    return keepsAll ? new ArrayList<>(step.inEnvironment(words)) : words;
  }

  /** Expands a source's macros, those in its directives too. */
  public List<String> preprocessing(Command compile, String output) {
    List<String> words = start(compile, true);
    words.addAll(compile.hasFortranSource() ? List.of("-cpp") : by.preprocessing());
    words.addAll(compile.has(Role.OPENMP) ? List.of("-fopenmp") : List.of());
    words.addAll(compile.has(Role.OPENACC) ? List.of("-fopenacc") : List.of());
    words.addAll(hasOnlySimd(compile) ? List.of("-fopenmp-simd") : List.of());
    if (Targets.hasKernels(compile)) {
      boolean isHip = Targets.model(compile).equals(Optional.of("HIP"));
      words.addAll(Text.words(isHip ? "-D__HIP__ -D__HIPCC__" : "-D__CUDACC__"));
      words.addAll(List.of("-include", HEADERS + "/cuda_runtime.h"));
    }
    words.addAll(List.of("-w", "-E", compile.fileName(), "-o", output));
    return words;
  }

  /**
   * Compiles a source's lowered form, or else the source as it is. Only a suspect is checked for
   * all undefined behaviour.
   */
  public List<String> compiling(
      Command compile,
      Optional<String> lowered,
      Watch watch,
      Fill fill,
      String object,
      boolean isSuspect) {
    List<String> words = start(compile, lowered.isEmpty());
    boolean isFortran = compile.hasFortranSource();
    words.addAll(Text.words("-g1 -gdwarf-4 -fno-pie"));
    if (isSuspect) {
      words.addAll(
          Text.words("-fsanitize=undefined,float-cast-overflow -fno-sanitize=vptr,object-size"));
    }
    if (watch == Watch.ACCESSES) {
      words.addAll(List.of("-O0", "-fsanitize=thread"));
      words.addAll(by.watching());
    } else {
      words.addAll(
          List.of(
              isSuspect ? by.addressing() : "-O0",
              "-fsanitize=address",
              "-fsanitize-recover=address"));
      words.addAll(isFortran && isSuspect ? List.of("-fcheck=bounds,pointer,mem") : List.of());
    }
    words.addAll(filling(fill, isFortran));
    words.addAll(isFortran ? Warnings.FORTRAN_FLAGS : Warnings.flags(compile.isCpp()));
    words.addAll(isFortran ? List.of() : by.warnings());
    if (lowered.isPresent()) {
      // The calls of the runtime have no interface, and the launch of a kernel needs C++14.
      words.addAll(isFortran ? List.of("-fopenmp", "-std=legacy", "-nocpp") : List.of("-fopenmp"));
      words.replaceAll(
          word ->
              Targets.hasKernels(compile) && word.matches("-std=\\w+\\+\\+(03|11)")
                  ? "-std=gnu++14"
                  : word);
    }
    words.addAll(List.of("-c", lowered.orElse(compile.fileName()), "-o", object));
    return words;
  }

  private static List<String> filling(Fill fill, boolean isFortran) {
    return switch (fill) {
      case NOTHING -> List.of();
      case PATTERN ->
          Text.words(
              isFortran
                  ? "-finit-real=snan -finit-integer=-16843010 -finit-derived"
                  : "-ftrivial-auto-var-init=pattern");
      case ZEROES ->
          Text.words(
              isFortran ? "-finit-local-zero -finit-derived" : "-ftrivial-auto-var-init=zero");
    };
  }

  /** Compiles the runtime. With a fill, it fails under a compiler too old to have that. */
  public List<String> compilingRuntime(Fill fill) {
    Command first = command.compiles().get(0);
    List<String> words =
        Lists.newArrayList(findProgram(first.last(), languageOf(first)).orElseThrow());
    words.addAll(
        Text.words("-x c -std=gnu11 -w -fno-pie -fno-strict-aliasing -fno-omit-frame-pointer -c"));
    words.addAll(
        fill == Fill.NOTHING
            ? List.of("-O1", RUNTIME + ".c")
            : Lists.asList("/dev/null", filling(fill, false).toArray(String[]::new)));
    words.addAll(List.of("-o", RUNTIME + ".o"));
    return words;
  }

  /** Links with no OpenMP library, and sends the calls that matter to the runtime. */
  public List<String> linking(List<String> objects, Watch watch) {
    Driven language =
        command.hasFortranSource()
            ? Driven.FORTRAN
            : command.isCpp() || command.last().isByCppDriver() ? Driven.CPP : Driven.C;
    List<String> words =
        Lists.newArrayList(
            findProgram(command.last(), language).orElseThrow(), "-no-pie", RUNTIME + ".o");
    words.addAll(objects);
    for (Flag flag : Targets.hasKernels(command) ? List.<Flag>of() : command.flags()) {
      boolean isOfOpenMp = flag.is(Role.LIBRARY) && flag.value().matches("[gi]?omp(target|5)?");
      if ((flag.isBinary() || flag.is(Role.LINKER))
          && !flag.is(Role.STATIC)
          && !flag.is(Pattern.compile("-pie"))
          && !isOfOpenMp) {
        words.addAll(flag.words());
      }
    }
    words.add(Text.words(WRAPPED).stream().collect(joining(",--wrap=", "-Wl,--wrap=", "")));
    if (watch == Watch.ACCESSES) {
      Text.words("malloc calloc realloc free")
          .forEach(name -> words.add("-Wl,--defsym=" + name + "=offcut_" + name));
    } else {
      words.add("-fsanitize=address");
    }
    words.addAll(
        language == Driven.FORTRAN
                && command.compiles().stream().anyMatch(it -> languageOf(it) == Driven.CPP)
            ? List.of("-lstdc++")
            : List.of());
    words.addAll(List.of("-lm", "-pthread", "-o", command.outputName()));
    return words;
  }
}
