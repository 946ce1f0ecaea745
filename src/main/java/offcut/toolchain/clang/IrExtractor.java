package offcut.toolchain.clang;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import offcut.exec.Observation;
import offcut.exec.Step;
import offcut.toolchain.command.Command;
import offcut.toolchain.job.Workbench;
import offcut.toolchain.upstream.IrSearch;

/** Gets IR out of clang on which llc or opt fails as clang does on the source. */
record IrExtractor(Workbench bench, String llc, String opt) {
  /** Which of a command's modules is taken, in the order in which they are tried. */
  private enum Origin {
    LINKED,
    DEVICE,
    HOST
  }

  static IrSearch search(Workbench bench, Predicate<Observation> fails)
      throws InterruptedException {
    Optional<String> llc = bench.tool("llc");
    Optional<String> opt = bench.tool("opt");
    if (llc.isEmpty() || opt.isEmpty()) {
      return new IrSearch.None("`llc` and `opt` of this compiler's version are not installed.");
    }
    String reason = "The compiler fails before it has made IR.";
    for (Origin origin : Origin.values()) {
      IrSearch.Found found =
          new IrExtractor(bench, llc.get(), opt.get()).extract(origin).orElse(null);
      if (found != null) {
        Step replay = bench.step(found.on(LlvmIr.FILE));
        if (fails.test(bench.run(Map.of(LlvmIr.FILE, found.ir()), replay, Optional.empty()))) {
          return found;
        }
        reason = "Neither `llc` nor `opt` fails in this way on the compiler's IR.";
      }
    }
    return new IrSearch.None(reason);
  }

  /** Nothing if the command has no such module, or fails before it has written it. */
  private Optional<IrSearch.Found> extract(Origin origin) throws InterruptedException {
    Command command = bench.command();
    return switch (origin) {
      case LINKED -> command.links() ? atLinkTime(command) : Optional.empty();
      case DEVICE -> inCompile(LlvmIr.ofDevice(command, bench.driver()), true);
      case HOST ->
          bench.driver().compilesForGpu()
              ? inCompile(LlvmIr.ofHost(command), false)
              : Optional.empty();
    };
  }

  /** If there is optimised IR, the back end is at fault, and otherwise perhaps the optimiser. */
  private Optional<IrSearch.Found> inCompile(Command emitting, boolean forDevice)
      throws InterruptedException {
    Optional<String> optimised = emit(emitting, LlvmIr.FILE);
    return optimised.isPresent()
        ? found(optimised, llc, LlvmIr.llcFlags(emitting, bench.driver(), forDevice))
        : found(
            emit(LlvmIr.unoptimised(emitting), LlvmIr.FILE),
            opt,
            LlvmIr.optFlags(emitting, bench.driver(), forDevice));
  }

  private Optional<IrSearch.Found> atLinkTime(Command command) throws InterruptedException {
    Optional<String> optimised = linkedIr(command, LlvmIr.LINKED_OPTIMISED);
    return optimised.isPresent()
        ? found(optimised, llc, LlvmIr.llcFlags(command, bench.driver(), true))
        : found(
            linkedIr(command, LlvmIr.LINKED_RAW),
            opt,
            LlvmIr.optFlags(command, bench.driver(), true));
  }

  private Optional<String> linkedIr(Command command, String wanted) throws InterruptedException {
    Optional<String> bitcode = emit(command.plus("--save-temps"), wanted);
    if (bitcode.isEmpty()) {
      return bitcode;
    }
    Step step = bench.step(List.of(opt, "-S", "linked.bc", "-o", LlvmIr.FILE));
    return bench.run(Map.of("linked.bc", bitcode.get()), step, Optional.of(LlvmIr.FILE)).file();
  }

  private Optional<String> emit(Command command, String wanted) throws InterruptedException {
    return bench
        .run(command.arguments(), Optional.of(wanted))
        .file()
        .filter(text -> !text.isEmpty());
  }

  private static Optional<IrSearch.Found> found(
      Optional<String> ir, String tool, List<String> flags) {
    List<String> line = Lists.asList(tool, flags.toArray(String[]::new));
    return ir.map(
        text ->
            new IrSearch.Found(
                text,
                line,
                tool.matches(".*llc[-\\d]*")
                    ? List.of("-filetype=null")
                    : List.of("-o", "/dev/null")));
  }
}
