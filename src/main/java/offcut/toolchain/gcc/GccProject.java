package offcut.toolchain.gcc;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.exec.Step;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.upstream.RegressionFiles;
import offcut.toolchain.upstream.TestCase;
import offcut.toolchain.upstream.Upstream;

/** GCC, whose regression tests are for DejaGnu. */
final class GccProject implements Upstream {
  @Override
  public Optional<String> trackerSearch() {
    return Optional.of("https://gcc.gnu.org/bugzilla/buglist.cgi?quicksearch=ALL+");
  }

  @Override
  public String project() {
    return "GCC";
  }

  /** The compiler for a device is a second build of the same tree, installed beside the host's. */
  @Override
  public Optional<String> buildRecipe(boolean failsOnDevice) {
    String install =
        "make -C \"DIR\" -j\"$(nproc)\" && make -C \"DIR\" install prefix=\"$build/installed\" || exit 125\n";
    String device =
        "[ -d \"${DEVICE_BUILD-}\" ] || { echo 'Set DEVICE_BUILD to a build that is configured with --enable-as-accelerator-for.' >&2; exit 128; }\n"
            + install.replace("DIR", "$DEVICE_BUILD");
    return Optional.of(
        (failsOnDevice ? device : "")
            + install.replace("DIR", "$build")
            + "bin=$build/installed/bin");
  }

  @Override
  public String programFor(Invocation step, boolean hasFortran) {
    boolean isForFortran =
        hasFortran && !step.isByCppDriver() && !Executables.stemOf(step.program()).endsWith("cc");
    return isForFortran ? "gfortran" : step.isByCppDriver() ? "g++" : "gcc";
  }

  /** The site's GCC has no compiler for a device. It has the first releases of each series. */
  @Override
  public Optional<Explorer> explorer(Command command, String version) {
    return Text.find(Pattern.compile("\\) (\\d{1,3})\\.(\\d)\\."), version)
        .filter(any -> !command.links() || !Targets.asksForOffload(command))
        .map(
            found ->
                Integer.parseInt(found.group(1)) > 16
                    ? "snapshot"
                    : found.group(1)
                        + Ints.constrainToRange(
                            Integer.parseInt(found.group(2)),
                            1,
                            Integer.parseInt(found.group(1)) < 15 ? 3 : 2))
        .map(release -> Explorer.of(command, "cg" + release, "g" + release, "gfortran" + release));
  }

  @Override
  public Optional<RegressionFiles> regressionTest(TestCase reduced) {
    String remark = "is a DejaGnu test. It was not run in GCC's test suite.";
    return Optional.of(
        new RegressionFiles(reduced.name(), Map.of(reduced.name(), forDejaGnu(reduced)), remark));
  }

  private static String forDejaGnu(TestCase reduced) {
    Command command = reduced.command();
    String options =
        command.flags().stream()
            .filter(
                flag -> !command.isSource(flag) && !flag.is(Role.ACTION) && !flag.is(Role.OUTPUT))
            .map(Flag::text)
            .collect(joining(" "));
    List<String> lines =
        new ArrayList<>(
            List.of(
                "dg-do "
                    + (reduced.run().filter(Step::isProgram).isPresent()
                        ? "run"
                        : command.links()
                            ? "link"
                            : reduced.failsInAssembler() ? "assemble" : "compile")));
    if (command.links()
        && options.contains("-foffload")
        && !options.contains("-foffload=disable")) {
      lines.add(
          "dg-require-effective-target offload_"
              + (options.matches(".*(gcn|gfx).*") ? "gcn" : "nvptx"));
    }
    lines.add("dg-options " + forTcl(options));
    if (reduced.hangs()) {
      lines.add("dg-timeout 10");
    }
    if (reduced.comparesOutput() && !reduced.source().contains("expected")) {
      reduced
          .expected()
          .lines()
          .findFirst()
          .ifPresent(line -> lines.add("dg-output " + forTcl(line.replaceAll("[^\\w ]", "."))));
    }
    return lines.stream()
            .map(line -> Text.encode(reduced.lineComment() + " { " + line + " }\n"))
            .collect(joining("", "", "\n"))
        + reduced.source();
  }

  private static String forTcl(String text) {
    return "\"" + text.replace('\n', ' ').replaceAll("[\\\\\"$\\[\\]{}]", "\\\\$0") + "\"";
  }
}
