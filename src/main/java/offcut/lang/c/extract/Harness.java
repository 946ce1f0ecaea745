package offcut.lang.c.extract;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import offcut.lang.c.analysis.OffloadModel;

/**
 * The ways to have an extracted function compiled for the device. Each model's shortest is first.
 */
enum Harness {
  /** For a function that has directives of its own, or is not offloaded. */
  ALONE(""),
  OPENMP_DECLARED(""),
  OPENMP_REGION(""),
  OPENMP_CALLED(""),
  OPENMP_TEAMS(""),
  OPENACC_ROUTINE("#pragma acc routine seq\n"),
  OPENACC_REGION("#pragma acc routine seq\n"),
  KERNEL("__attribute__((device)) "),
  CALLED_FROM_KERNEL("__attribute__((device)) ");

  static final String CALLER = "caller";
  private static final String GLOBAL = "__attribute__((global)) ";
  private static final String TARGET = "#pragma omp target\n";

  /** What a function needs before it to be callable on the device. */
  private final String onDevice;

  Harness(String onDevice) {
    this.onDevice = onDevice;
  }

  /** Those that suit a function of a program that offloads in these ways. */
  static List<Harness> suiting(PlainFunction function, Set<OffloadModel> models) {
    if (function.body().matches("(?s).*#pragma (omp target|acc (parallel|kernels|serial)).*")) {
      return List.of(ALONE);
    }
    List<Harness> all = new ArrayList<>();
    for (OffloadModel model : models) {
      all.addAll(
          switch (model) {
            case OPENMP -> List.of(OPENMP_DECLARED, OPENMP_CALLED, OPENMP_TEAMS, OPENMP_REGION);
            case OPENACC -> List.of(OPENACC_ROUTINE, OPENACC_REGION);
            case KERNELS -> List.of(KERNEL, CALLED_FROM_KERNEL);
          });
    }
    all.add(ALONE);
    return all;
  }

  String around(PlainFunction function) {
    String declarations =
        function.prototypes().stream()
            .map(it -> it.replaceFirst("^(extern \"C\" )?", "$1" + onDevice) + "\n")
            .collect(joining());
    String caller = "void " + CALLER + "(" + function.parameters() + ") {\n";
    return declarations
        + switch (this) {
          case ALONE, OPENACC_ROUTINE ->
              function.definition(function.heading().contains("acc routine") ? "" : onDevice);
          case OPENMP_DECLARED ->
              function.definition("") + "#pragma omp declare target(" + function.name() + ")\n";
          case OPENMP_REGION -> caller + TARGET + function.body() + "}\n";
          case OPENMP_TEAMS -> caller + "#pragma omp target teams\n" + function.body() + "}\n";
          case OPENMP_CALLED -> function.definition("") + caller + TARGET + function.call() + "}\n";
          case OPENACC_REGION -> caller + "#pragma acc parallel\n" + function.body() + "}\n";
          case KERNEL -> function.definition(GLOBAL);
          case CALLED_FROM_KERNEL ->
              function.definition(onDevice) + GLOBAL + caller + function.call() + "}\n";
        };
  }
}
