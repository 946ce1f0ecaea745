package offcut.toolchain.clang;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.job.Workbench;
import offcut.toolchain.upstream.IrSearch;
import offcut.toolchain.upstream.RegressionFiles;
import offcut.toolchain.upstream.TestCase;
import offcut.toolchain.upstream.Upstream;

/**
 * LLVM, or a vendor's fork of it.
 *
 * @param hasIrTools whether the compiler writes IR that an llc and an opt of its own can read
 */
public record LlvmProject(Optional<String> trackerSearch, boolean hasIrTools) implements Upstream {
  public static final String TRACKER = "https://github.com/llvm/llvm-project/issues?q=is%3Aissue+";

  @Override
  public String project() {
    return "LLVM";
  }

  @Override
  public Optional<String> buildRecipe(boolean failsOnDevice) {
    return Optional.of("cmake --build \"$build\" || exit 125\nbin=$build/bin");
  }

  @Override
  public String programFor(Invocation step, boolean hasFortran) {
    String stem = Executables.stemOf(step.program());
    if (stem.matches("llc|opt")) {
      return stem;
    }
    boolean isForFortran =
        stem.contains("flang") || (hasFortran && !stem.contains("clang") && !step.isByCppDriver());
    return isForFortran
        ? "flang-new"
        : step.isByCppDriver() || stem.equals("hipcc") ? "clang++" : "clang";
  }

  /** The site has no vendor's fork under these names, and no device's library for a link. */
  @Override
  public Optional<Explorer> explorer(Command command, String version) {
    Optional<Integer> major =
        Text.find(Pattern.compile("version (\\d{1,3})\\."), version)
            .map(it -> Integer.valueOf(it.group(1)));
    boolean needsToolkit =
        Targets.model(command).isPresent()
            && Targets.backEnd(command).isPresent()
            && (command.links()
                || !command.has(Role.NO_DEVICE_HEADERS)
                || !command.has(Role.NO_DEVICE_LIBRARY));
    if (major.isEmpty()
        || needsToolkit
        || command.has(Role.FRONT_END)
        || trackerSearch.filter(it -> it.startsWith(TRACKER)).isEmpty()) {
      return Optional.empty();
    }
    // From 17 on, its release of a major version is the first that has a patch or a minor number.
    int number = major.get();
    String release = number > 22 ? "" : number + (number < 17 ? "00" : number == 17 ? "01" : "10");
    String stem = Executables.stemOf(command.program());
    if (stem.matches("llc|opt")) {
      return Optional.of(
          new Explorer("llvm", stem + (release.isEmpty() ? "trunk" : release), List.of()));
    }
    String clang = "clang" + (release.isEmpty() ? "_trunk" : release);
    String flang =
        Map.of(16, "1606", 17, "1706", 18, "1818", 19, "1917", 20, "2018")
            .getOrDefault(number, "trunk");
    return Optional.of(Explorer.of(command, "c" + clang, clang, "flang" + flang))
        .filter(any -> command.takesDriverFlags());
  }

  @Override
  public Optional<IrSearch> findIr(Workbench bench, Predicate<Observation> fails)
      throws InterruptedException {
    return hasIrTools ? Optional.of(IrExtractor.search(bench, fails)) : Optional.empty();
  }

  @Override
  public Optional<RegressionFiles> regressionTest(TestCase reduced) throws InterruptedException {
    boolean needsDriver = reduced.command().has(Role.FRONT_END);
    return needsDriver ? Optional.empty() : Optional.of(LitTest.of(reduced));
  }
}
