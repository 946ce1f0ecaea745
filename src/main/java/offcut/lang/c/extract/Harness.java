package offcut.lang.c.extract;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import offcut.lang.c.analysis.OffloadModel;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.syntax.Kind;

/** The ways to have a function compiled for the device. Each model's shortest is first. */
enum Harness {
  /** For a function that has directives of its own, or is not offloaded. */
  HOST("", ""),
  OPENMP_DECLARED("", ""),
  OPENMP_CALLED("", "#pragma omp target\n"),
  OPENMP_TEAMS("", "#pragma omp target teams\n"),
  OPENMP_REGION("", "#pragma omp target\n"),
  OPENACC_ROUTINE("#pragma acc routine seq\n", "#pragma acc parallel\n"),
  OPENACC_REGION("#pragma acc routine seq\n", "#pragma acc parallel\n"),
  KERNEL("__attribute__((device)) ", ""),
  CALLED_FROM_KERNEL("__attribute__((device)) ", "");

  private static final String GLOBAL = "__attribute__((global)) ";
  private static final Pattern REGION =
      Pattern.compile("(omp target(?! (data|enter|exit|update))|acc (parallel|kernels|serial))\\b");

  /** What a function needs before it to be callable on the device. */
  private final String onDevice;

  private final String region;

  Harness(String onDevice, String region) {
    this.onDevice = onDevice;
    this.region = region;
  }

  /** Those for a lone function of a program that offloads in these ways. */
  static List<Harness> forLone(Set<OffloadModel> models) {
    List<Harness> all = new ArrayList<>();
    for (OffloadModel model : models) {
      all.addAll(
          switch (model) {
            case OPENMP -> List.of(OPENMP_DECLARED, OPENMP_CALLED, OPENMP_TEAMS, OPENMP_REGION);
            case OPENACC -> List.of(OPENACC_ROUTINE, OPENACC_REGION);
            case KERNELS -> List.of(KERNEL, CALLED_FROM_KERNEL);
          });
    }
    all.add(HOST);
    return all;
  }

  /** What a function with no body needs before it. Under CUDA and HIP, the host may call it too. */
  String beforePrototype(Set<OffloadModel> models, boolean isAlsoForHost) {
    return isAlsoForHost && models.contains(OffloadModel.KERNELS)
        ? "__attribute__((host)) " + KERNEL.onDevice
        : onDevice;
  }

  /** Whether it leaves the function as it is, and calls it. */
  boolean calls() {
    return this == HOST
        || this == OPENMP_CALLED
        || this == OPENACC_ROUTINE
        || this == CALLED_FROM_KERNEL;
  }

  /** Whether a function may be compiled in this way. */
  boolean suits(FunctionDecl function) {
    return this == HOST
        || ((this == KERNEL || this == CALLED_FROM_KERNEL)
            ? isDeviceCode(function)
            : !hasRegion(function));
  }

  /**
   * Whether CUDA or HIP may compile a function for the device. A lambda is like the function around
   * it.
   */
  static boolean isDeviceCode(FunctionDecl function) {
    Declaration declaration = function.declaration();
    return !declaration.attributes("device", "global").isEmpty()
        || declaration.isAnyOf("constexpr")
        || FunctionDecl.around(function.node()).filter(Harness::isDeviceCode).isPresent();
  }

  /** Whether a function starts a region itself, and so runs on the host. */
  static boolean hasRegion(FunctionDecl function) {
    return function
        .node()
        .subtree(Kind.CONSTRUCT)
        .anyMatch(it -> REGION.matcher(it.word(-1) + " " + it.spelling()).lookingAt());
  }

  /** A function that runs a statement on the device. */
  String caller(String name, String parameters, String statement) {
    return (this == CALLED_FROM_KERNEL ? GLOBAL : "")
        + "void "
        + name
        + "("
        + parameters
        + ") {\n"
        + region
        + statement
        + "\n}\n";
  }

  /**
   * A template that calls any function object on the device, with the values behind some pointers.
   */
  String dispatcher(String name, int arity) {
    List<Integer> slots = IntStream.range(0, arity).boxed().toList();
    String types = slots.stream().map(i -> ", A" + i).collect(joining());
    String head = "template <class F" + types.replace("A", "class A") + "> ";
    String parameters = "F f" + slots.stream().map(i -> ", A" + i + " *a" + i).collect(joining());
    String call = slots.stream().map(i -> "*a" + i).collect(joining(", ", "f(", ");"));
    // To take its address instantiates a kernel, and needs nothing of the runtime's.
    return this == CALLED_FROM_KERNEL
        ? head
            + caller(name + "_kernel", parameters, call)
            + head
            + HOST.caller(name, parameters, "(void)&" + name + "_kernel<F" + types + ">;")
        : head + caller(name, parameters, call);
  }

  String around(LoneFunction.Written function) {
    String name = function.name();
    return switch (this) {
      case HOST -> function.definition("");
      case OPENACC_ROUTINE ->
          function.definition(function.heading().contains("acc routine") ? "" : onDevice);
      case OPENMP_DECLARED ->
          function.definition("") + "#pragma omp declare target(" + name + ")\n";
      case OPENMP_REGION, OPENMP_TEAMS, OPENACC_REGION ->
          caller(name, function.parameters(), function.body());
      case KERNEL -> function.definition(GLOBAL);
      case OPENMP_CALLED, CALLED_FROM_KERNEL ->
          function.definition(onDevice)
              + caller("call_" + name, function.parameters(), function.call());
    };
  }
}
