package offcut.experiment;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Step;
import offcut.oracle.Failure;
import offcut.oracle.InterestingnessTest;
import offcut.store.OutputFolder;
import offcut.toolchain.Compiler;
import offcut.toolchain.clang.LlvmIr;
import offcut.toolchain.command.Command;

/** Gets IR out of clang on which llc or opt fails as clang does on the source. */
record IrExtractor(ReducedCase reduced, Compiler compiler, String llc, String opt) {
  /** Which of a command's modules is taken, in the order in which they are tried. */
  enum Origin {
    LINKED,
    DEVICE,
    HOST
  }

  /** IR, one char for each byte, and the tool with its flags that may fail on it. */
  record Replay(String ir, List<String> tool) {
    List<String> on(String file) {
      return Stream.concat(tool.stream(), Stream.of(file, "-o", "/dev/null")).toList();
    }
  }

  /** Nothing if the command has no such module, or fails before it has written it. */
  Optional<Replay> extract(Origin origin) throws InterruptedException {
    Command command = reduced.command();
    boolean hasHost = compiler.driver().compilesForGpu();
    return switch (origin) {
      case LINKED -> command.links() ? atLinkTime(command) : Optional.empty();
      case DEVICE -> inCompile(LlvmIr.ofDevice(command, compiler.driver()), true);
      case HOST -> hasHost ? inCompile(LlvmIr.ofHost(command), false) : Optional.empty();
    };
  }

  boolean fails(Replay replay) throws InterruptedException {
    Observation observed = run(replay, false);
    Failure failure = reduced.test().failure();
    return failure.isShownBy(observed) || failure.isResembledBy(observed);
  }

  Observation run(Replay replay, boolean withSymbols) throws InterruptedException {
    Step step = Compiler.step(replay.on(OutputFolder.IR));
    List<Step> steps = List.of(withSymbols ? Transcript.withSymbols(step) : step);
    Duration limit = compiler.timeout().multipliedBy(3);
    return compiler.runner().run(new Request(OutputFolder.IR, Source.of(replay.ir), steps, limit));
  }

  /** If there is optimised IR, the back end is at fault, and otherwise perhaps the optimiser. */
  private Optional<Replay> inCompile(Command emitting, boolean forDevice)
      throws InterruptedException {
    Optional<String> optimised = emit(emitting, LlvmIr.FILE);
    return optimised.isPresent()
        ? replay(optimised, llc, LlvmIr.llcFlags(emitting, compiler.driver(), forDevice))
        : replay(
            emit(LlvmIr.unoptimised(emitting), LlvmIr.FILE),
            opt,
            LlvmIr.optFlags(emitting, compiler.driver(), forDevice));
  }

  private Optional<Replay> atLinkTime(Command command) throws InterruptedException {
    Optional<String> optimised = linkedIr(command, LlvmIr.LINKED_OPTIMISED);
    return optimised.isPresent()
        ? replay(optimised, llc, LlvmIr.llcFlags(command, compiler.driver(), true))
        : replay(
            linkedIr(command, LlvmIr.LINKED_RAW),
            opt,
            LlvmIr.optFlags(command, compiler.driver(), true));
  }

  private Optional<String> linkedIr(Command command, String wanted) throws InterruptedException {
    Optional<String> bitcode = emit(command.plus(List.of("--save-temps")), wanted);
    if (bitcode.isEmpty()) {
      return bitcode;
    }
    List<Step> steps = List.of(Step.of(List.of(opt, "-S", "linked.bc", "-o", LlvmIr.FILE)));
    Request request = new Request("linked.bc", Source.of(bitcode.get()), steps, compiler.timeout());
    return compiler.runner().run(request.wanting(LlvmIr.FILE)).file();
  }

  private Optional<String> emit(Command command, String wanted) throws InterruptedException {
    InterestingnessTest emitting = reduced.test().compiling(command);
    Request request = emitting.request(reduced.source(), emitting.steps()).wanting(wanted);
    return compiler.runner().run(request).file().filter(text -> !text.isEmpty());
  }

  private static Optional<Replay> replay(Optional<String> ir, String tool, List<String> flags) {
    return ir.map(text -> new Replay(text, Lists.asList(tool, flags.toArray(String[]::new))));
  }
}
