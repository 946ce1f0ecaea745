package offcut.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.Expectation;
import offcut.oracle.Reproducer;
import offcut.store.OutputFolder;
import offcut.toolchain.Command;
import offcut.toolchain.Compiler;
import offcut.toolchain.Driver;
import offcut.toolchain.Failure;
import offcut.toolchain.Ir;

/** Moves a failure of LLVM's back end or optimiser from clang to {@code llc} or {@code opt}. */
final class IrReduction {
  private static final Duration REDUCING_TIME = Duration.ofSeconds(60);
  private static final String TEST = "test.sh";

  /** What came of it. */
  sealed interface Result {}

  /**
   * IR that fails as the source does.
   *
   * @param text with its RUN line, one char for each byte
   * @param output the tool's, with symbols
   * @param remark what fell short, or nothing
   */
  record Found(String text, String output, String remark) implements Result {}

  /** There is no IR; the reason is empty where none is to be expected. */
  record Absent(String reason) implements Result {}

  private record Replay(String ir, List<String> tool) {
    List<String> on(String file) {
      return Stream.concat(tool.stream(), Stream.of(file, "-o", "/dev/null")).toList();
    }
  }

  private final Specimen specimen;
  private final Reproducer reproducer;
  private final Runner runner;
  private final Compiler compiler;
  private final int jobs;
  private boolean sawIr;

  IrReduction(Specimen specimen, Lab lab, int jobs) throws IOException, InterruptedException {
    this.specimen = specimen;
    this.jobs = jobs;
    reproducer = specimen.finding().reproducer();
    runner = lab.runner();
    compiler = lab.compiler(specimen.command(), specimen.finding());
  }

  Result run() throws IOException, InterruptedException {
    Command command = specimen.command();
    if ((compiler.driver().family() != Driver.Family.CLANG && !command.isFrontEnd())
        || !(reproducer.expectation() instanceof Expectation.SameFailure
            || reproducer.expectation() instanceof Expectation.Matches)) {
      return new Absent("");
    }
    Optional<String> llc = compiler.tool("llc");
    Optional<String> opt = compiler.tool("opt");
    if (llc.isEmpty() || opt.isEmpty()) {
      return new Absent("`llc` and `opt` of this compiler's version are not installed.");
    }
    Optional<Replay> replay = command.links() ? atLinkTime(llc.get(), opt.get()) : Optional.empty();
    if (replay.isEmpty()) {
      replay = inCompile(Ir.ofDevice(command, compiler.driver()), true, llc.get(), opt.get());
    }
    if (replay.isEmpty() && compiler.driver().compilesForGpu()) {
      replay = inCompile(Ir.ofHost(command), false, llc.get(), opt.get());
    }
    return replay.isPresent()
        ? reduce(replay.get())
        : new Absent(
            sawIr
                ? "Neither `llc` nor `opt` fails in this way on the compiler's IR."
                : "The compiler fails before it has made IR.");
  }

  private Optional<Replay> inCompile(Command emitting, boolean forDevice, String llc, String opt)
      throws IOException, InterruptedException {
    Optional<String> optimised = emit(emitting, Ir.FILE);
    if (optimised.isPresent()) {
      return replay(optimised, llc, Ir.llcFlags(emitting, compiler.driver(), forDevice));
    }
    return replay(emit(Ir.unoptimised(emitting), Ir.FILE), opt, Ir.optFlags(emitting));
  }

  private Optional<Replay> atLinkTime(String llc, String opt)
      throws IOException, InterruptedException {
    Command command = specimen.command();
    Command saving = command.plus(List.of("--save-temps"));
    Optional<String> optimised = disassemble(emit(saving, Ir.LINKED_OPTIMISED), opt);
    return optimised.isPresent()
        ? replay(optimised, llc, Ir.llcFlags(command, compiler.driver(), true))
        : replay(disassemble(emit(saving, Ir.LINKED_RAW), opt), opt, Ir.optFlags(command));
  }

  private Optional<String> emit(Command command, String wanted)
      throws IOException, InterruptedException {
    Step step = reproducer.steps().get(0).running(command.arguments());
    return runner
        .run(reproducer.request(specimen.source(), List.of(step)).wanting(wanted))
        .file()
        .filter(text -> !text.isEmpty());
  }

  private Optional<String> disassemble(Optional<String> bitcode, String opt)
      throws IOException, InterruptedException {
    if (bitcode.isEmpty()) {
      return bitcode;
    }
    Step step = Step.of(List.of(opt, "-S", "linked.bc", "-o", Ir.FILE));
    return runner
        .run(
            new Request("linked.bc", Source.of(bitcode.get()), List.of(step), reproducer.timeout())
                .wanting(Ir.FILE))
        .file();
  }

  private Optional<Replay> replay(Optional<String> ir, String tool, List<String> flags)
      throws IOException, InterruptedException {
    if (ir.isEmpty()) {
      return Optional.empty();
    }
    sawIr = true;
    Replay replay = new Replay(ir.get(), Lists.asList(tool, flags.toArray(String[]::new)));
    return fails(observe(replay, ir.get(), false)) ? Optional.of(replay) : Optional.empty();
  }

  private boolean fails(Observation observed) {
    return !observed.wasStopped()
        && (reproducer.expectation().isMetBy(observed)
            || (reproducer.expectation() instanceof Expectation.SameFailure same
                && !observed.succeeded()
                && Failure.of(observed.output(), observed.status()).resembles(same.original())));
  }

  private Observation observe(Replay replay, String ir, boolean withSymbols)
      throws IOException, InterruptedException {
    Step step = Step.of(replay.on(OutputFolder.IR), Driver.ENVIRONMENT);
    return runner.run(
        new Request(
            OutputFolder.IR,
            Source.of(ir),
            List.of(withSymbols ? Transcript.withSymbols(step) : step),
            reproducer.timeout().multipliedBy(3)));
  }

  private Found reduce(Replay replay) throws IOException, InterruptedException {
    Optional<String> reducer = compiler.tool("llvm-reduce");
    String ir = replay.ir;
    String remark = "`llvm-reduce` is not installed, so this IR is not reduced.";
    if (reducer.isPresent()) {
      List<Step> steps =
          List.of(
              Step.of(List.of("chmod", "+x", TEST)),
              Step.of(
                  List.of(
                      reducer.get(),
                      "-j",
                      Integer.toString(jobs),
                      "--test=./" + TEST,
                      "-o",
                      OutputFolder.IR,
                      Ir.FILE),
                  Driver.ENVIRONMENT));
      Map<String, String> files = Map.of(Ir.FILE, ir, TEST, Text.encode(test(replay)));
      Optional<String> smaller =
          runner
              .run(new Request(files, Map.of(), steps, REDUCING_TIME, Optional.of(OutputFolder.IR)))
              .file();
      boolean holds = smaller.isPresent() && fails(observe(replay, smaller.get(), false));
      ir = holds ? smaller.orElseThrow() : ir;
      remark = holds ? "" : "`llvm-reduce` found nothing smaller that fails in the same way.";
    }
    String plain = ir.replaceAll("(?m)^(; ModuleID|source_filename) .*\\n", "").strip();
    String text = Text.encode("; RUN: " + ShellWords.join(replay.on("%s"))) + "\n\n" + plain + "\n";
    return new Found(text, observe(replay, text, true).output(), remark);
  }

  /**
   * Asks for each run of the signature's words that the tool prints as it stands. Those that share
   * a line must go on doing so, since another node's error may list this one as its operand.
   */
  private String test(Replay replay) throws IOException, InterruptedException {
    Observation observed = observe(replay, replay.ir, false);
    String output = Text.decode(observed.output());
    List<String> phrases = new ArrayList<>(List.of(""));
    for (String word :
        Splitter.on(' ').split(Failure.of(observed.output(), observed.status()).signature())) {
      int last = phrases.size() - 1;
      String longer = (phrases.get(last) + " " + word).strip();
      if (output.contains(longer)) {
        phrases.set(last, longer);
      } else {
        phrases.add(output.contains(word) ? word : "");
      }
    }
    Map<Optional<String>, String> filtersByLine =
        phrases.stream()
            .filter(phrase -> phrase.length() > 2)
            .collect(
                groupingBy(
                    phrase -> output.lines().filter(line -> line.contains(phrase)).findFirst(),
                    mapping(phrase -> " | grep -aF -e " + ShellWords.quote(phrase), joining())));
    return "#!/bin/sh\nsaid=$("
        + ShellWords.join(replay.tool)
        + " \"$1\" -o /dev/null 2>&1) && exit 1\n"
        + filtersByLine.values().stream()
            .map(filters -> "printf '%s\\n' \"$said\"" + filters + " >/dev/null || exit 1\n")
            .collect(joining());
  }
}
