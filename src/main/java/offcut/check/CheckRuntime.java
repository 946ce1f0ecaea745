package offcut.check;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.ParallelExecutor;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.lang.lower.Protocol;
import offcut.toolchain.Compiler;
import offcut.toolchain.check.HostBuild;
import offcut.toolchain.check.HostBuild.Fill;
import offcut.toolchain.command.Targets;

/**
 * The checker's runtime, as one compiler has built it. It is C, since the instrumented program
 * calls it for each access to memory.
 *
 * @param object its bytes, or nothing if it does not build here
 * @param canFill whether that compiler can fill local variables, which GCC can from version 12 on
 */
record CheckRuntime(Optional<String> object, boolean canFill) {
  /** Each part uses those before it. */
  private static final List<String> PARTS =
      Text.words("findings order shadow scopes mappings threads constructs hooks library routines");

  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final Map<List<Object>, CheckRuntime> BUILT = new HashMap<>();

  /** Builds it once for each compiler, and for all runs of a triage. */
  static synchronized CheckRuntime of(HostBuild build, Runner runner) throws InterruptedException {
    boolean hasKernels = Targets.hasKernels(build.command());
    List<Object> key = List.of(build.compilingRuntime(Fill.NOTHING), hasKernels);
    CheckRuntime runtime = BUILT.get(key);
    if (runtime == null) {
      String source =
          Stream.concat(PARTS.stream(), Stream.of("kernels").filter(any -> hasKernels))
              .map(part -> Text.resource(CheckRuntime.class, part + ".c"))
              .collect(joining("", Protocol.inC(), ""));
      Request request =
          new Request(HostBuild.RUNTIME + ".c", Source.of(source), List.of(), LIMIT)
              .wanting(HostBuild.RUNTIME + ".o");
      List<Observation> both =
          new ParallelExecutor(2)
              .map(
                  List.of(Fill.NOTHING, Fill.PATTERN),
                  fill ->
                      runner.run(
                          request.running(
                              request.files(),
                              List.of(Compiler.step(build.compilingRuntime(fill))))));
      runtime = new CheckRuntime(both.get(0).file(), both.get(1).succeeded());
      BUILT.put(key, runtime);
    }
    return runtime;
  }

  /** The files that stand in for the headers of CUDA and HIP, by name. */
  static Map<String, String> kernelHeaders() {
    Map<String, String> headers = new TreeMap<>();
    for (String name :
        Text.words("cuda.h cuda_runtime_api.h device_launch_parameters.h hip/hip_runtime.h")) {
      headers.put(HostBuild.HEADERS + "/" + name, "#include <cuda_runtime.h>\n");
    }
    String header =
        "#pragma once\n#pragma GCC system_header\n"
            + Protocol.inC()
            + Text.resource(CheckRuntime.class, "kernels.h");
    headers.put(HostBuild.HEADERS + "/cuda_runtime.h", header);
    return headers;
  }
}
