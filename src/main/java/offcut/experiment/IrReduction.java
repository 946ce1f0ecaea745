package offcut.experiment;

import static offcut.store.OutputFolder.IR;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Markdown;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Step;
import offcut.experiment.IrExtractor.Replay;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.clang.LlvmIr;

/** Moves a failure of LLVM's back end or optimiser from clang to llc or opt, and reduces the IR. */
public final class IrReduction implements Experiment {
  /**
   * llvm-reduce gets this long even when the report's time is up, since the regression test is made
   * of its result.
   */
  private static final Duration LEAST_TIME = Duration.ofSeconds(10);

  private static final String TEST = "test.sh";

  /** Keeps the report within the length of a GitHub issue. */
  private static final int MOST_SHOWN = 8_000;

  @Override
  public List<String> fileNames() {
    return List.of(IR);
  }

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    InterestingnessTest test = reduced.test();
    Compiler compiler = investigation.compiler();
    if (!compiler.family().emitsLlvmIr()
        || test.runsProgram()
        || test.failure().isHang()
        || reduced.name().equals(IR)) {
      return Result.NOTHING;
    }
    Optional<String> llc = compiler.tool("llc");
    Optional<String> opt = compiler.tool("opt");
    if (llc.isEmpty() || opt.isEmpty()) {
      return none("`llc` and `opt` of this compiler's version are not installed.");
    }
    IrExtractor extractor = new IrExtractor(reduced, compiler, llc.get(), opt.get());
    String reason = "The compiler fails before it has made IR.";
    for (IrExtractor.Origin origin : IrExtractor.Origin.values()) {
      Optional<Replay> replay = extractor.extract(origin);
      if (replay.isPresent() && extractor.fails(replay.get())) {
        return reduceAndShow(
            replay.get(),
            extractor,
            investigation.executor().jobs(),
            Comparators.max(LEAST_TIME, investigation.budget().left()));
      } else if (replay.isPresent()) {
        reason = "Neither `llc` nor `opt` fails in this way on the compiler's IR.";
      }
    }
    return none(reason);
  }

  private static Result reduceAndShow(Replay whole, IrExtractor extractor, int jobs, Duration limit)
      throws InterruptedException {
    String remark = " `llvm-reduce` is not installed, so this IR is not reduced.";
    Replay best = whole;
    Optional<String> reducer = extractor.compiler().tool("llvm-reduce");
    if (reducer.isPresent()) {
      String script = Text.encode(script(whole, extractor.run(whole, false)));
      List<String> arguments = reducing(reducer.get(), extractor.compiler(), jobs);
      List<Step> steps = List.of(Step.of(List.of("chmod", "+x", TEST)), Compiler.step(arguments));
      Map<String, String> files = Map.of(LlvmIr.FILE, whole.ir(), TEST, script);
      Request request = new Request(files, Map.of(), steps, limit, Optional.of(IR));
      Optional<String> smaller = extractor.compiler().runner().run(request).file();
      Replay shorter = new Replay(smaller.orElse(""), whole.tool());
      boolean holds = smaller.isPresent() && extractor.fails(shorter);
      best = holds ? shorter : whole;
      remark = holds ? "" : " `llvm-reduce` found nothing smaller that fails in the same way.";
    }
    String plain = best.ir().replaceAll("(?m)^(; ModuleID|source_filename) .*\\n", "").strip();
    String text = Text.encode("; RUN: " + ShellWords.join(best.on("%s"))) + "\n\n" + plain + "\n";
    boolean hasStack = extractor.reduced().transcript().hasStack();
    String output = hasStack ? "" : extractor.run(new Replay(text, best.tool()), true).output();
    return new Result(markdown(text, remark, output), Map.of(), Map.of(IR, text), List.of());
  }

  /** llvm-reduce 13 has no -j. The tool is asked, since vendors number their own versions. */
  static List<String> reducing(String reducer, Compiler compiler, int jobs)
      throws InterruptedException {
    Observation help =
        compiler.run(List.of(reducer, "--help-hidden"), Source.of(""), Optional.empty());
    List<String> arguments = new ArrayList<>(List.of(reducer));
    if (help.output().lines().anyMatch(line -> line.strip().matches("-j\\b.*"))) {
      arguments.addAll(List.of("-j", Integer.toString(jobs)));
    }
    arguments.addAll(List.of("--test=./" + TEST, "-o", IR, LlvmIr.FILE));
    return arguments;
  }

  static List<String> markdown(String ir, String remark, String output) {
    String lead = Markdown.code(IR) + " fails in the same way." + remark;
    String code = Markdown.listing("llvm", Text.decode(ir), MOST_SHOWN);
    String stack = Markdown.block("text", Transcript.trim(output));
    return output.isEmpty() ? List.of("## IR", lead, code) : List.of("## IR", lead, code, stack);
  }

  private static Result none(String reason) {
    List<String> notes = List.of("No IR. " + reason.replace("`", ""));
    return new Result(List.of("## IR", "None. " + reason), Map.of(), Map.of(), notes);
  }

  /**
   * llvm-reduce's interestingness test. It greps for each phrase of the signature that the tool
   * prints verbatim. Phrases that share a line must go on doing so, since the error for another
   * node may list this one as its operand.
   */
  private static String script(Replay replay, Observation failure) {
    String output = Text.decode(failure.output());
    List<String> phrases = new ArrayList<>(List.of(""));
    for (String word : Splitter.on(' ').split(Diagnosis.of(failure).signature().text())) {
      int last = phrases.size() - 1;
      String longer = (phrases.get(last) + " " + word).strip();
      if (output.contains(longer)) {
        phrases.set(last, longer);
      } else {
        phrases.add(output.contains(word) ? word : "");
      }
    }
    phrases.removeIf(phrase -> phrase.length() <= 2);
    Map<Optional<String>, String> grepsByLine = new LinkedHashMap<>();
    for (String phrase : phrases) {
      Optional<String> line = output.lines().filter(text -> text.contains(phrase)).findFirst();
      grepsByLine.merge(line, " | grep -aF -e " + ShellWords.quote(phrase), String::concat);
    }
    StringBuilder script = new StringBuilder("#!/bin/sh\nsaid=$(" + ShellWords.join(replay.tool()));
    script.append(" \"$1\" -o /dev/null 2>&1) && exit 1\n");
    for (String greps : grepsByLine.values()) {
      script.append("printf '%s\\n' \"$said\"").append(greps).append(" >/dev/null || exit 1\n");
    }
    return script.toString();
  }
}
