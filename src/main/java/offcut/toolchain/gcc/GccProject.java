package offcut.toolchain.gcc;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Text;
import offcut.exec.Step;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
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

  @Override
  public Optional<String> buildRecipe(String quotedName) {
    return Optional.of(
        "make -C \"$build\" -j\"$(nproc)\" && make -C \"$build\" install prefix=\"$build/installed\" || exit 125\ncompiler=$build/installed/bin/"
            + quotedName);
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
                        : command.links() ? "link" : "compile")));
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
