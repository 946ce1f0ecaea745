package offcut.toolchain.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.toolchain.command.Command;

/**
 * One reading of a source. An offload compile reads it for the host and for each device, with other
 * macros each time.
 *
 * @param job the front end's arguments, with no action and no output file
 */
public record View(List<String> job, boolean isDevice) {
  /** Makes a preprocessor repeat each include and each macro's definition in its output. */
  public static final List<String> SHOWING_DIRECTIVES = List.of("-dI", "-dD");

  /** The file that offcut has a source preprocessed into. */
  public static final String PREPROCESSED = "offcut-preprocessed";

  private static final Pattern ACTION =
      Pattern.compile(
          "-[cSE]|-fsyntax-only|-emit-(obj|llvm|llvm-bc)|-ptx|-cubin|-dc|-dlink|-o[^=]+");
  private static final Set<String> FILE_FLAGS =
      Set.of("-o", "-fopenmp-host-ir-file-path", "-fcuda-include-gpubinary");
  private static final Pattern DEVICE =
      Pattern.compile("-f(cuda|openmp|sycl)-is-(target-)?device|-D__CUDA_ARCH__=.*");
  private static final Pattern WARNING = Pattern.compile("-w|-W(?!p,).*|--?pedantic.*");

  /** The view that a job has, whatever that job makes of it. */
  public static View of(List<String> job) {
    List<String> kept = new ArrayList<>();
    for (int i = 0; i < job.size(); i++) {
      boolean namesFile =
          FILE_FLAGS.contains(job.get(i)) || (i > 0 && FILE_FLAGS.contains(job.get(i - 1)));
      if (!namesFile && !ACTION.matcher(job.get(i)).matches()) {
        kept.add(job.get(i));
      }
    }
    return new View(kept, job.stream().anyMatch(DEVICE.asMatchPredicate()));
  }

  /** Whether a job is one of clang's that reads a command's source. */
  public static boolean readsSource(List<String> job, Command command) {
    return job.contains("-cc1") && job.get(job.size() - 1).equals(command.fileName());
  }

  public List<String> plus(String... words) {
    return Stream.concat(job.stream(), Stream.of(words)).toList();
  }

  /** Whether it is clang's own job. Any other takes GCC's flags, and knows no kernel launch. */
  public boolean isOfClang() {
    return job.contains("-cc1");
  }

  /** Only checks the source, goes on after errors, and prints each default warning in brief. */
  public List<String> warningBriefly() {
    View plain =
        new View(job.stream().filter(WARNING.asMatchPredicate().negate()).toList(), isDevice);
    return isOfClang()
        ? plain.plus(
            "-fsyntax-only", "-ferror-limit", "0", "-fno-caret-diagnostics", "-fno-spell-checking")
        : plain.plus(
            "-fsyntax-only",
            "-fno-diagnostics-show-caret",
            "-ftemplate-backtrace-limit=1",
            "-Wno-attributes");
  }

  /** Preprocesses into a file, with more flags. */
  public List<String> preprocessing(String output, List<String> flags) {
    return Stream.concat(plus("-E", "-o", output).stream(), flags.stream()).toList();
  }
}
