package offcut.toolchain.nvcc;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.NvccSpellings;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.DeviceCode;
import offcut.toolchain.family.DriverJobs;
import offcut.toolchain.family.Guard;
import offcut.toolchain.family.Portability;
import offcut.toolchain.family.PtxLines;
import offcut.toolchain.family.SmallPrelude;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.family.View;
import offcut.toolchain.message.Diagnostics;

/** NVIDIA's CUDA compiler. It has no {@code -###}, so it is known by its name. */
public final class Nvcc implements CompilerFamily {

  private static final Pattern USES_RUNTIME = Pattern.compile("<<<|\\bcuda|#\\s*include");

  @Override
  public boolean recognises(Command command, String driverOutput) {
    return NvccSpellings.isNvcc(command.program());
  }

  @Override
  public Optional<Pattern> frontEndError() {
    return Optional.of(Pattern.compile("\\(\\d+\\): (catastrophic )?error"));
  }

  @Override
  public Optional<String> trackerSearch() {
    return Optional.of("https://forums.developer.nvidia.com/search?q=");
  }

  /**
   * A script around nvcc may sort its arguments one by one, so each folder is joined to its flag.
   */
  @Override
  public Command withSourceFolders(Command command) {
    Command moved = command.withSourceFolders("-I");
    List<Flag> joined =
        moved.flags().stream()
            .map(flag -> flag.name().equals("-I") ? Flag.of(String.join("", flag.words())) : flag)
            .toList();
    return NvccSpellings.withQuotedFolders(moved.withFlags(joined));
  }

  /** {@code -cubin} takes one architecture, where a build often names several. */
  @Override
  public Optional<Command> deviceStagesOnly(Command command) {
    Command single = forEachArchitecture(command).stream().findFirst().orElse(command);
    Command separable = single.flags().contains(Flag.of("-dc")) ? single.plus("-rdc=true") : single;
    return Optional.of(separable.without(Command.ACTION).plus("-cubin"));
  }

  @Override
  public Portability portability(DriverJobs driver) {
    return new Portability(
        List.of(this::forEachArchitecture), flag -> false, List.of(), command -> Optional.empty());
  }

  private List<Command> forEachArchitecture(Command command) {
    return Targets.architectures(command).stream().map(name -> retarget(command, name)).toList();
  }

  /** The include guard keeps out cuda_runtime.h, which takes most of a small compile's time. */
  @Override
  public Optional<SmallPrelude> smallPrelude() {
    List<String> flags = List.of("-D__CUDA_RUNTIME_H__", "-Xcompiler", "-D__COMMON_FUNCTIONS_H__");
    String prelude = Text.resource(Nvcc.class, "prelude.h");
    return Optional.of(
        new SmallPrelude(
            flags,
            (arguments, source) ->
                (arguments.contains("-cubin") && !USES_RUNTIME.matcher(source).find()
                        ? ""
                        : "#define OFFCUT_RUNTIME\n")
                    + prelude));
  }

  @Override
  public List<String> attributesWithMacros() {
    return List.of(
        "global",
        "device",
        "host",
        "shared",
        "constant",
        "managed",
        "launch_bounds",
        "maxnreg",
        "cluster_dims");
  }

  /** Device code is optimised at every -O level, and only -G stops that. */
  @Override
  public List<String> levels() {
    return Stream.concat(Stream.of("-G"), UsualFlags.LEVELS.stream()).toList();
  }

  @Override
  public List<String> fastMathFlags() {
    return List.of("--use_fast_math", "without --use_fast_math");
  }

  @Override
  public List<String> architectures(Command command) {
    return Targets.neighbours(command, false);
  }

  @Override
  public Command retarget(Command command, String architecture) {
    return command.without(Targets.ARCHITECTURE).plus("-arch=" + architecture);
  }

  /** nvcc's -O level is only the host's, so -G comes first. */
  @Override
  public Map<String, Command> references(Command failing) {
    Map<String, Command> builds = new LinkedHashMap<>();
    builds.put("-G, which does not optimise device code", failing.plus("-G"));
    builds.putAll(CompilerFamily.super.references(failing));
    return builds;
  }

  @Override
  public List<Guard> buildGuards(Command reference) {
    return List.of(
        Guard.of("the warning on uninitialised use", "--diag-error=549"),
        Guard.of("the warning on a missing return", "--diag-error=940,117"),
        Guard.of("the warning on formats", "--diag-error=181,224"),
        Guard.of(
            "the filling of uninitialised variables", "-Xcompiler=-ftrivial-auto-var-init=pattern"),
        Guard.of("the address sanitizer", "-Xcompiler=-fsanitize=address"),
        Guard.of("the undefined-behaviour sanitizer", "-Xcompiler=-fsanitize=undefined"));
  }

  @Override
  public Blamer blamer() {
    return new NvccBlamer();
  }

  @Override
  public List<List<String>> remedies(Command command) {
    return List.of(List.of("-fmad=false"), List.of("-rdc=true"));
  }

  @Override
  public Optional<String> dryRunFlag() {
    return Optional.of("--dryrun");
  }

  /** The host's compiler preprocesses the source, once for the host and once for each GPU. */
  @Override
  public List<View> viewsIn(String dryRun) {
    return Diagnostics.lines(dryRun).stream()
        .filter(
            line ->
                line.startsWith("#$ ") && line.contains(" -E ") && line.contains("-D__CUDACC__"))
        .map(line -> View.of(ShellWords.split(line.substring("#$ ".length()))))
        .toList();
  }

  /** cuda_runtime.h includes more of the system's headers for a GPU than for the host. */
  @Override
  public List<Command> withoutImplicitHeaders(Command command, DriverJobs driver) {
    return deviceStagesOnly(command).filter(any -> !command.links()).stream().toList();
  }

  @Override
  public Optional<DeviceCode.Query> deviceCode(Command command, DriverJobs driver) {
    return Optional.of(
        new DeviceCode.Query(command.plus("--keep", "-lineinfo"), "*.ptx", PtxLines::read));
  }
}
