package offcut.toolchain.upstream;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.job.Workbench;

/** The project that a compiler comes from, and the forms in which it takes a bug. */
public interface Upstream {
  Upstream CLOSED = new Upstream() {};

  /** A project with no public source, whose bugs are discussed at this address. */
  static Upstream discussedAt(String search) {
    return new Upstream() {
      @Override
      public Optional<String> trackerSearch() {
        return Optional.of(search);
      }
    };
  }

  /** Tells the projects with a public source apart. Versions compare only within one. */
  default String project() {
    return "";
  }

  /** The address of a search in the bug tracker, up to its query. */
  default Optional<String> trackerSearch() {
    return Optional.empty();
  }

  /**
   * The shell lines that build the checked-out compiler in {@code $build}, exit with 125 if that
   * fails, and leave in {@code $bin} the folder of its programs.
   */
  default Optional<String> buildRecipe(boolean failsOnDevice) {
    return Optional.empty();
  }

  /** The name under which a build from source has the program of a step, which may be a wrapper. */
  default String programFor(Invocation step, boolean hasFortran) {
    return Executables.stemOf(step.program());
  }

  /** How Compiler Explorer knows the compiler that has this answer to {@code --version}. */
  default Optional<Explorer> explorer(Command command, String version) {
    return Optional.empty();
  }

  /**
   * A compiler of that site, and the language that it is listed under.
   *
   * @param flags those that stand for what the source's name says, since the site has its own
   */
  record Explorer(String language, String compiler, List<String> flags) {
    /** For C, C++ or Fortran, whose compilers have ids of their own. */
    public static Explorer of(Command command, String ofC, String ofCpp, String ofFortran) {
      String type = command.fileTypes().get(0);
      if (command.hasFortranSource()) {
        return new Explorer(
            "fortran",
            ofFortran,
            SourceNames.isFixedForm(type) ? List.of("-ffixed-form") : List.of());
      }
      List<String> flags =
          type.matches("cu|hip|cl") && !command.has(Role.LANGUAGE)
              ? List.of("-x", type.equals("cu") ? "cuda" : type)
              : List.of();
      return command.isCpp() ? new Explorer("c++", ofCpp, flags) : new Explorer("c", ofC, flags);
    }
  }

  /** Moves a compile's failure to a tool that reads IR. Nothing if the compiler has no such IR. */
  default Optional<IrSearch> findIr(Workbench bench, Predicate<Observation> fails)
      throws InterruptedException {
    return Optional.empty();
  }

  /** The case as a test in the project's own form. */
  default Optional<RegressionFiles> regressionTest(TestCase reduced) throws InterruptedException {
    return Optional.empty();
  }
}
