package offcut.exec;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The user's variables that go with a test wherever and whenever it runs. */
public final class RuntimeVariables {
  /** With the value {@code mandatory} it keeps an OpenMP program from falling back to the host. */
  public static final String OFFLOAD = "OMP_TARGET_OFFLOAD";

  /** Those of offload runtimes, and then those through which a driver gets flags or a compiler. */
  private static final Pattern OF_A_RUNTIME =
      Pattern.compile(
          "(OMP|GOMP|KMP|LIBOMP|LIBOMPTARGET|ACC|GOACC|NV_ACC|NVCOMPILER|CRAY_ACC|CUDA|HIP|HSA|GCN|AMD|ROCR"
              + "|ONEAPI|SYCL|ZE|NVCC|HIPCC)_\\w+|(OMPI|MPICH|I_MPI)_(CC|CXX|FC|F77|F90|\\w*FLAGS|LIBS)");

  /** A scheduler sets these for each step, so one step's values would name another's GPUs. */
  private static final Pattern GPU_BINDING =
      Pattern.compile("\\w+_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK");

  private RuntimeVariables() {}

  /** Those that steer offload runtimes and compilers, but for the choice of GPUs. */
  public static Map<String, String> in(Map<String, String> environment) {
    return withoutGpuBinding(Maps.filterKeys(environment, OF_A_RUNTIME.asMatchPredicate()::test));
  }

  public static Map<String, String> withoutGpuBinding(Map<String, String> environment) {
    return new TreeMap<>(
        Maps.filterKeys(environment, name -> !GPU_BINDING.matcher(name).matches()));
  }

  /**
   * The names of those that OpenMP and OpenACC define and that hold no path, so nothing private.
   */
  public static List<String> standardIn(Map<String, String> environment) {
    return environment.entrySet().stream()
        .filter(it -> it.getKey().matches("(OMP|ACC)_\\w+") && !it.getValue().contains("/"))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }
}
