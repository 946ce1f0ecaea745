package offcut.toolchain.command;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Text;

/** Which GPU and which programming model a command is for, and the same command for another GPU. */
public final class Targets {
  private static final List<String> NVIDIA =
      Text.words("sm_52 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90 sm_100 sm_120");
  private static final List<String> AMD =
      Text.words("gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1200");
  private static final String NAME =
      "(?:sm_\\d+[af]?|gfx\\p{XDigit}+(?:(?:-\\d)?-generic)?)(?::[a-z]+[+-])*";
  private static final String NAMES = NAME + "(?:," + NAME + ")*";
  private static final String TRIPLE = "nvptx64(?:-nvidia-cuda)?|amdgcn-amd-amdhsa";

  private static final Pattern PTX_VERSION = Pattern.compile(".* (\\+ptx\\d+|-target-feature)");
  private static final Pattern GPU = Pattern.compile("sm_|gfx|compute_|^--offload-arch=native$");

  private Targets() {}

  /** Whether a flag chooses the architecture of a GPU. */
  public static boolean namesGpu(Flag flag) {
    return flag.is(Role.PROCESSOR) && GPU.matcher(flag.text()).find();
  }

  public static Optional<String> architecture(Command command) {
    return architectures(command).stream().findFirst();
  }

  public static List<String> architectures(Command command) {
    return command.flags().stream()
        .filter(Targets::namesGpu)
        .flatMap(flag -> Pattern.compile(NAME).matcher(flag.text()).results())
        .map(MatchResult::group)
        .distinct()
        .toList();
  }

  /** OpenMP, OpenACC, CUDA or HIP. */
  public static Optional<String> model(Command command) {
    List<String> languages = command.compiles().stream().map(SourceLanguages::of).toList();
    if (languages.stream().anyMatch(language -> language.matches("cu|cui|cuda.*"))) {
      return Optional.of("CUDA");
    }
    if (languages.stream().anyMatch(language -> language.startsWith("hip"))) {
      return Optional.of("HIP");
    }
    return command.has(Role.OPENACC)
        ? Optional.of("OpenACC")
        : Optional.of("OpenMP").filter(model -> command.has(Role.OPENMP));
  }

  /** NVPTX or AMDGPU. */
  public static Optional<String> backEnd(Command command) {
    String triples =
        command.flags().stream()
            .filter(flag -> flag.is(Role.TARGET))
            .map(Flag::text)
            .collect(joining());
    String fallback = hasKernels(command) ? model(command).orElseThrow() : triples;
    String hint = architecture(command).orElse(fallback);
    if (hint.matches(".*(sm_|nvptx|CUDA).*")) {
      return Optional.of("NVPTX");
    }
    return Optional.of("AMDGPU").filter(name -> hint.matches(".*(gfx|amdgcn|HIP).*"));
  }

  /** Whether a flag asks for its directives to run on a device. */
  public static boolean asksForOffload(Command command) {
    return command.values(Role.OFFLOAD).anyMatch(value -> !value.equals("disable"));
  }

  public static boolean hasKernels(Command command) {
    return model(command).filter(model -> !model.startsWith("Open")).isPresent();
  }

  /** The command's own architecture, those before and after it, and maybe another vendor's. */
  public static List<String> neighbours(Command command, boolean otherVendor) {
    Optional<String> own = architecture(command);
    if (own.isEmpty() && !hasKernels(command)) {
      return List.of();
    }
    boolean isAmd = backEnd(command).equals(Optional.of("AMDGPU"));
    List<String> line = isAmd ? AMD : NVIDIA;
    TreeSet<String> byAge = new TreeSet<>(comparingInt(String::length).thenComparing(name -> name));
    byAge.addAll(line);
    String middle = withoutSuffix(own.orElse(line.get(4)));
    List<String> names =
        Lists.newArrayList(byAge.lower(middle), own.orElse(middle), byAge.higher(middle));
    if (otherVendor) {
      names.add(isAmd ? "sm_70" : "gfx906");
    }
    return names.stream().filter(Objects::nonNull).toList();
  }

  /** The plain name for one such as sm_90a, gfx90a:xnack+ or gfx10-3-generic. */
  private static String withoutSuffix(String architecture) {
    return architecture
        .replaceFirst(":.*", "")
        .replaceFirst("(sm_\\d+)[af]", "$1")
        .replaceFirst("-(\\d)-generic", "$10")
        .replaceFirst("-generic", "00");
  }

  public static Command retarget(Command command, String architecture) {
    boolean toAmd = architecture.startsWith("gfx");
    boolean isSameVendor = backEnd(command).equals(Optional.of(toAmd ? "AMDGPU" : "NVPTX"));
    Command moved = isSameVendor ? command : forOtherVendor(command, toAmd);
    if (architecture(moved).isEmpty()) {
      return moved.dropping(Targets::namesGpu).plus("--offload-arch=" + architecture);
    }
    return moved.editing(
        step -> {
          List<Flag> flags = new ArrayList<>();
          for (Flag flag : step.flags()) {
            Flag changed = namesGpu(flag) ? flag.replacing(NAMES, architecture) : flag;
            if (!namesGpu(changed) || !flags.contains(changed)) {
              flags.add(changed);
            }
          }
          return step.withFlags(flags);
        });
  }

  private static Command forOtherVendor(Command command, boolean toAmd) {
    Command moved =
        command
            .dropping(flag -> flag.is(Role.TOOLKIT) || flag.is(PTX_VERSION))
            .changing(flag -> flag.isInput() ? flag : withOtherTriple(flag, toAmd));
    if (!hasKernels(command)) {
      return moved;
    }
    Flag language = command.dialect().options().flag(List.of("-x", toAmd ? "hip" : "cuda"));
    return moved
        .without(Role.LANGUAGE)
        .editing(
            step ->
                step.inputs().contains(command.fileName())
                    ? step.withFlags(Lists.asList(language, step.flags().toArray(Flag[]::new)))
                    : step);
  }

  private static Flag withOtherTriple(Flag flag, boolean toAmd) {
    return flag.replacing(TRIPLE, toAmd ? "amdgcn-amd-amdhsa" : "nvptx64-nvidia-cuda")
        .replacing("nvptx-none|amdgcn-amdhsa", toAmd ? "amdgcn-amdhsa" : "nvptx-none")
        .replacing(toAmd ? "-misa=" : "(?<==)-march=", toAmd ? "-march=" : "-misa=");
  }
}
