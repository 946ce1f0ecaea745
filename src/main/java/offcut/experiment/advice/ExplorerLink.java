package offcut.experiment.advice;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Json;
import offcut.core.Markdown;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.experiment.Experiment;
import offcut.experiment.Investigation;
import offcut.experiment.ReducedCase;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.upstream.Upstream;

/**
 * Makes a link that opens the case in Compiler Explorer. The link holds the source and the flags,
 * so nothing is sent anywhere until a reader follows it.
 */
public final class ExplorerLink implements Experiment {
  private static final String FIELD = "compiler_explorer";
  private static final String ADDRESS = "https://godbolt.org/clientstate/";
  private static final int LONGEST = 3000;

  @Override
  public Map<String, ?> emptyJson() {
    return Map.of(FIELD, Optional.empty());
  }

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    InterestingnessTest test = reduced.test();
    Command command = investigation.compiler().command();
    boolean isOneFile =
        command.flags().stream().filter(Flag::isInput).count() == 1
            && !command.hasSeveralSteps()
            && test.copies().isEmpty()
            && investigation.outside().isEmpty();
    Upstream.Explorer site =
        investigation
            .compiler()
            .family()
            .upstream()
            .explorer(command, reduced.transcript().version())
            .orElse(null);
    boolean needsOffloadTools =
        command.links()
            && command.has(Role.OPENMP, Role.OPENACC)
            && investigation.blame().job() == Blame.Job.DEVICE;
    // That site runs neither a second tool nor an offloaded program.
    if (site == null
        || needsOffloadTools
        || !isOneFile
        || test.usesDevice()
        || (test.run().isPresent() && !test.runsProgram())) {
      return Result.NOTHING;
    }
    List<String> flags = new ArrayList<>(site.flags());
    command.flags().stream()
        .filter(flag -> !flag.isInput() && !flag.isSetting() && !flag.is(Role.OUTPUT, Role.OBJECT))
        .forEach(flag -> flags.addAll(flag.words()));
    ObjectNode compiler =
        Json.MAPPER
            .createObjectNode()
            .put("id", site.compiler())
            .put("options", ShellWords.join(flags));
    ObjectNode state = Json.MAPPER.createObjectNode();
    ObjectNode session = state.putArray("sessions").addObject();
    session
        .put("id", 1)
        .put("language", site.language())
        .put("source", Text.decode(reduced.source().text()));
    session.putArray("compilers").add(compiler);
    if (command.links()) {
      session.putArray("executors").addObject().set("compiler", compiler);
    }
    String json;
    try {
      json = Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(state);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    String link =
        ADDRESS
            + URLEncoder.encode(Base64.getEncoder().encodeToString(json.getBytes(UTF_8)), UTF_8);
    String line =
        "**Try it:** [in Compiler Explorer]("
            + link
            + "), with "
            + Markdown.code(site.compiler())
            + ". It was not run there.";
    return link.length() > LONGEST
        ? Result.NOTHING
        : new Result(List.of(), Map.of(FIELD, link), Map.of(), List.of(), List.of(line));
  }
}
