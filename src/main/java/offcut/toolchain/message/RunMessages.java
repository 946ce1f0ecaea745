package offcut.toolchain.message;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.exec.Outcome;
import offcut.exec.Signals;

/** Reads what runtimes, assertions and sanitizers say when a program fails. */
public final class RunMessages {
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)(?<![a-z_\\d])[-+]?(?:0x\\p{XDigit}+|\\p{XDigit}*\\d\\p{XDigit}*+(?![.\\w])|\\d++(?:\\.\\d*)?(?:e[-+]?\\d+)?|nan\\b|inf\\b)");
  private static final Pattern COMPLAINT =
      Pattern.compile("(?i)fail|error|wrong|mismatch|incorrect|expected");

  /**
   * What gfortran and flang print for a STOP with a code, which tells one check from the others.
   */
  private static final Pattern STOP =
      Pattern.compile("(?:Fortran )?(?:ERROR )?STOP(?:: code)? -?\\d+");

  /** What they add to any STOP. */
  private static final Pattern AFTER_STOP =
      Pattern.compile(
          "IEEE arithmetic exceptions signaled:.*|Note: The following floating-point exceptions.*|Error termination\\. Backtrace:|#\\d+ +0x.*|\\tat \\S+:\\d+");

  /** The words and the names of the errors for a missing GPU, driver or library. */
  private static final Pattern NO_DEVICE =
      Pattern.compile(
          String.join(
              "|",
              "(?i)OMP_TARGET_OFFLOAD is set to MANDATORY, but",
              "No images found compatible with the installed hardware",
              "libgomp: (?:no device found|device type \\w+ not supported)",
              "no \\w+-capable device|driver version is insufficient|driver is a stub library",
              "(?:cuda|hip)Error(?:NoDevice|InsufficientDriver|StubLibrary|SystemDriverMismatch)\\b",
              "CUDA_ERROR_(?:NO_DEVICE|STUB_LIBRARY|SYSTEM_DRIVER_MISMATCH)",
              "error while loading shared libraries"));

  private static final String ASSERTION = "Assertion [`'](.*)['`] failed";
  private static final String HIP_ASSERTION = "Device-side assertion `(.*)' failed";
  private static final String LIBCXX_EXCEPTION = "(terminating (?:due to|with) uncaught .*)";
  private static final String OPENMP_FAULT = "(memory access fault by GPU)";
  private static final String FLANG_ERROR = "fatal Fortran runtime error(?:\\(.*?\\))?: (.*)";
  private static final String NVHPC_ERROR = "(Accelerator Fatal Error: .*)";

  /** The messages that the signatures in a folder of format 1 take no account of. */
  private static final Set<String> NEW_SINCE_FORMAT_ONE =
      Set.of(HIP_ASSERTION, LIBCXX_EXCEPTION, OPENMP_FAULT, FLANG_ERROR, NVHPC_ERROR);

  /** libstdc++ gives an exception's text a line of its own. */
  private static final Pattern WHAT = Pattern.compile("\\n {2}(what\\(\\):) +");

  /** The most specific first. The group of each is the part that does not change. */
  private static final List<Pattern> KNOWN =
      Stream.of(
              "(?:ERROR|WARNING): (\\w+Sanitizer: (?:data race|attempting [\\w-]+|[\\w-]+))",
              FLANG_ERROR,
              "(runtime error: [^']*)",
              ASSERTION,
              HIP_ASSERTION,
              "(Assertion failure at .*)",
              "(terminate called .*)",
              LIBCXX_EXCEPTION,
              "(Memory access fault by GPU)",
              OPENMP_FAULT,
              "\\b(HSA_STATUS_ERROR\\w*|CUDA_ERROR_\\w+|(?:cuda|hip)Error[A-Z]\\w+)",
              "(an illegal (?:memory access|instruction) was encountered|misaligned address|unspecified launch failure|device-side assert triggered|too many resources requested for launch|operation not supported on global/shared address space|invalid (?:device function|program counter))",
              "((?:CUDA|HIP|AMDGPU|PluginInterface\"?) (?:fatal )?error: .*)",
              "(?i)((?:lib)?omptarget (?:message|error): (?!Consult|Source location|Run with).*)",
              "(?i)((?:lib)?omptarget fatal error.*)",
              "(libgomp: .*|OMP: Error .*)",
              NVHPC_ERROR,
              "^((?:free|malloc|realloc|munmap_chunk)\\(\\): .*|double free or corruption|\\*\\*\\* .* \\*\\*\\*)")
          .map(Pattern::compile)
          .toList();

  private RunMessages() {}

  /**
   * How a program died: its signal, and the message of a runtime, an assertion or a sanitizer,
   * without what changes between runs. Nothing if it has neither.
   */
  public static Optional<Signature> abortOf(Outcome run) {
    return abortIn(run, linesOf(WHAT.matcher(run.output()).replaceAll(" $1 ")), KNOWN);
  }

  /** How it died as that reads now, and as it reads for a signature from a folder of format 1. */
  public static List<Optional<Signature>> readingsOf(Outcome run) {
    List<Pattern> known =
        KNOWN.stream().filter(one -> !NEW_SINCE_FORMAT_ONE.contains(one.pattern())).toList();
    return List.of(abortOf(run), abortIn(run, Diagnostics.lines(run.output()), known));
  }

  private static Optional<Signature> abortIn(Outcome run, List<String> lines, List<Pattern> known) {
    String signal = Signals.nameOf(run.status()).orElse("");
    for (Pattern pattern : run.status() == 0 ? List.<Pattern>of() : known) {
      Optional<String> found = Diagnostics.find(pattern, lines);
      if (found.isPresent()) {
        return Optional.of(
            Set.of(ASSERTION, HIP_ASSERTION).contains(pattern.pattern())
                ? new Signature.Assertion(signal, found.get())
                : new Signature.Abort(signal, withoutNumbers(MessageMasks.apply(found.get()))));
      }
    }
    return signal.isEmpty() ? Optional.empty() : Optional.of(new Signature.Abort(signal, ""));
  }

  /** The line by which a program itself says that it failed: one that a good run does not print. */
  public static Optional<String> selfCheck(String output, String goodOutput) {
    Set<String> usual = Set.copyOf(linesOf(goodOutput));
    List<String> own = new ArrayList<>(linesOf(output));
    own.removeIf(
        line -> line.isBlank() || usual.contains(line) || AFTER_STOP.matcher(line).matches());
    Optional<String> complaint = own.stream().filter(COMPLAINT.asPredicate()).findFirst();
    return complaint
        .or(() -> own.stream().filter(STOP.asMatchPredicate()).findFirst())
        .or(() -> Streams.findLast(own.stream()))
        .map(line -> STOP.matcher(line).matches() ? line : shape(line));
  }

  /** A shape from a folder of format 1 may hold the folders of a path. */
  public static boolean hasLine(String output, String shape) {
    return Stream.concat(linesOf(output).stream(), Diagnostics.lines(output).stream())
        .distinct()
        .anyMatch(line -> shape.equals(line) || shape.equals(shape(line)));
  }

  private static List<String> linesOf(String output) {
    return PathNames.withoutFolders(Diagnostics.lines(output));
  }

  /** Whether this is what a result prints that offcut has given a check of its own. */
  public static boolean isSelfCheck(String printed) {
    return printed.stripLeading().startsWith("got") && printed.contains("expected");
  }

  /** The line that says that this machine cannot run the program at all. */
  public static Optional<String> cannotRunHere(String output) {
    return Diagnostics.lines(output).stream().filter(NO_DEVICE.asPredicate()).findFirst();
  }

  /** Whether an OpenMP runtime has found no device, and was not allowed to use the host. */
  public static boolean refusesHost(String output) {
    return output.contains("OMP_TARGET_OFFLOAD is set to MANDATORY, but");
  }

  /** Whether OpenMP gave up on a target construct, for whatever cause. */
  public static boolean isFailedOffload(String output) {
    return output.contains("failure of target construct while offloading is mandatory");
  }

  /** A line without its numbers, and without the name of the source, which offcut changes. */
  public static String shape(String line) {
    String masked = line.replaceAll("[^\\s(\\[\"']+\\.(?i:c|cc|cpp|cxx|cu|hip)\\b", "FILE");
    return withoutNumbers(masked).replaceAll("\\s+", " ").strip();
  }

  private static String withoutNumbers(String text) {
    return NUMBER.matcher(text).replaceAll("N");
  }
}
