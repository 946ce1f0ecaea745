package offcut.detect;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;

/**
 * Finds out whether a program that is meant for a GPU gets one, with a small program that is built
 * and run in the same way. The program's own output does not tell: GCC falls back to the host in
 * silence, even under {@code OMP_TARGET_OFFLOAD=mandatory}, and a kernel's launch may go unchecked.
 */
public final class DeviceProbe {
  private static final Duration LIMIT = Duration.ofMinutes(1);
  private static final String NO_DEVICE = "offcut found no device";
  private static final Pattern DIRECTIVE =
      Pattern.compile("(?i)(?:pragma\\W{1,9}|[!c*]\\$)(?:omp[ \\t]+target|acc\\b)");

  private static final String DIRECTIVES =
      """
      #include <stdio.h>
      #ifdef _OPENMP
      #include <omp.h>
      #endif
      #ifdef _OPENACC
      #include <openacc.h>
      #endif
      int main(void) {
        int offcut_on_host = 1;
      #ifdef _OPENMP
      #pragma omp target map(tofrom : offcut_on_host)
        offcut_on_host = omp_is_initial_device();
      #endif
      #ifdef _OPENACC
      #pragma acc parallel num_gangs(1) copy(offcut_on_host)
        if (!acc_on_device(acc_device_host)) offcut_on_host = 0;
      #endif
        if (offcut_on_host) fputs("NO_DEVICE\\n", stderr);
        return 0;
      }
      """;

  /** Valid in fixed and in free form. */
  private static final String FORTRAN =
      """
            program probe
      !$    use omp_lib
            USE_OPENACC
            logical :: host = .true.
      !$omp target map(tofrom: host)
      !$    host = omp_is_initial_device()
      !$omp end target
      !$acc parallel num_gangs(1) copy(host)
            ASK_OPENACC
      !$acc end parallel
            if (host) write (0, *) 'NO_DEVICE'
            end
      """;

  private static final String KERNELS =
      """
      #include <stdio.h>
      #ifdef __HIP__
      #include <hip/hip_runtime.h>
      #define cudaGetDeviceCount hipGetDeviceCount
      #endif
      int main() {
        int offcut_count = 0;
        if (cudaGetDeviceCount(&offcut_count) || !offcut_count) fputs("NO_DEVICE\\n", stderr);
      }
      """;

  private DeviceProbe() {}

  /** False also where the probe cannot be built or its output is lost, so that nothing is known. */
  public static boolean findsNoDevice(InterestingnessTest test, Source source, Runner runner)
      throws InterruptedException {
    if (!test.runsProgram() || !isForDevice(test.command().orElseThrow(), source)) {
      return false;
    }
    // The user's other sources and objects would not link with the probe.
    Command alone =
        test.command().orElseThrow().only(0).dropping(Flag::isInput).plus(Role.NO_WARNINGS);
    Step compile = test.compiling(alone).steps().get(0);
    Step run = test.run().orElseThrow().within(Step.Limits.of(LIMIT));
    Source probe = Source.of(probeFor(alone).replace("NO_DEVICE", NO_DEVICE));
    Observation observed = runner.run(test.request(probe, List.of(compile, run)));
    return observed.outcomes().size() > 1 && observed.last().output().contains(NO_DEVICE);
  }

  /**
   * The model and the driver of each GPU where the program runs. Empty if no vendor's tool tells.
   */
  public static String nameOfDevice(InterestingnessTest test, Runner runner)
      throws InterruptedException {
    Step question =
        test.run()
            .orElseThrow()
            .running(ShellWords.inShell(Text.resource(DeviceProbe.class, "name-gpu.sh")))
            .within(Step.Limits.of(LIMIT));
    String answer = runner.run(test.request(Source.of(""), List.of(question))).last().printed();
    return Text.decode(answer)
        .lines()
        .map(String::strip)
        .distinct()
        .limit(4)
        .collect(joining("\n"));
  }

  public static boolean isForDevice(Command command, Source source) {
    boolean hasRegions =
        Targets.model(command).isPresent() && DIRECTIVE.matcher(source.text()).find();
    // No probe here is for CUDA Fortran.
    return command.fileTypes().stream().noneMatch("cuf"::equalsIgnoreCase)
        && !command.has(Role.OTHER_MODEL)
        && (Targets.hasKernels(command) || Targets.asksForOffload(command) || hasRegions);
  }

  private static String probeFor(Command command) {
    if (!command.hasFortranSource()) {
      return Targets.hasKernels(command) ? KERNELS : DIRECTIVES;
    }
    boolean isOpenAcc = Targets.model(command).equals(Optional.of("OpenACC"));
    return FORTRAN
        .replace("USE_OPENACC", isOpenAcc ? "use openacc" : "")
        .replace("ASK_OPENACC", isOpenAcc ? "host = acc_on_device(acc_device_host)" : "");
  }
}
