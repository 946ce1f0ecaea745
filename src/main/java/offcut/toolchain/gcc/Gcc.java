package offcut.toolchain.gcc;

import com.google.common.base.Strings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.CrashDump;
import offcut.toolchain.family.DeviceCode;
import offcut.toolchain.family.DriverJobs;
import offcut.toolchain.family.Guard;
import offcut.toolchain.family.Precompilation;
import offcut.toolchain.family.PtxLines;
import offcut.toolchain.family.Upstream;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.MessageMasks;
import offcut.toolchain.message.Signature;

/** GCC's drivers. */
public class Gcc implements CompilerFamily {
  private static final Pattern INTERNAL_ERROR = Pattern.compile("internal compiler error: (.*)");
  private static final Pattern PASS = Pattern.compile("^during (\\w+ pass: \\S+)");
  private static final Pattern DUMPED_JOB = Pattern.compile("(?m)^// (\\S*/)?(cc1|cc1plus) (.*)");
  private static final String WARNINGS =
      "maybe-uninitialized builtin-declaration-mismatch return-local-addr";

  @Override
  public boolean recognises(Command command, String driverOutput) {
    return driverOutput.contains("COLLECT_GCC");
  }

  @Override
  public Optional<Signature> crashIn(List<String> lines) {
    String pass = Diagnostics.find(PASS, lines).orElse("");
    return Diagnostics.find(INTERNAL_ERROR, lines)
        .map(message -> new Signature.InternalCompilerError(MessageMasks.apply(message), pass));
  }

  @Override
  public List<String> crashMarkers() {
    return List.of("internal compiler error");
  }

  @Override
  public Optional<String> decisiveLine() {
    return Optional.of("internal compiler error: .*\\n");
  }

  /** The file of {@code -freport-bug} has the job in a comment, and then the source. */
  @Override
  public Optional<CrashDump> readDump(CrashDump.File file) {
    Matcher job = DUMPED_JOB.matcher(file.text());
    if (!file.text().contains("// Target: ") || !job.find()) {
      return Optional.empty();
    }
    boolean isCpp = job.group(2).equals("cc1plus");
    String version =
        Strings.nullToEmpty(job.group(1)).replaceFirst(".*?(?:/(\\d+)[\\d.]*/)?$", "$1");
    String program = (isCpp ? "g++" : "gcc") + (version.isEmpty() ? "" : "-" + version);
    List<Flag> flags = Flag.split(DriverJobs.words(job.group(3).replace('\0', ' ')));
    Command dumped = file.command(program, flags, isCpp ? "input.cpp" : "input.c");
    Command replay = dumped.without(Pattern.compile("-[DUI].*|-fpreprocessed")).plus("-S");
    String source = file.text().substring(job.end()).stripLeading();
    return Optional.of(new CrashDump(source, List.of(replay), Optional.empty()));
  }

  @Override
  public Optional<String> trackerSearch() {
    return Optional.of("https://gcc.gnu.org/bugzilla/buglist.cgi?quicksearch=ALL+");
  }

  /** It finds a module by its name, but takes an interface's extension for an object's. */
  @Override
  public List<String> moduleFlags(Map<String, String> interfaces) {
    return List.of("-x", "c++");
  }

  @Override
  public List<String> quickFlags(boolean stopAtFirstError) {
    List<String> flags = List.of("-fno-diagnostics-show-caret", "-Wfatal-errors");
    return stopAtFirstError ? flags : flags.subList(0, 1);
  }

  @Override
  public List<String> strictFlags(Command command) {
    return UsualFlags.strict(command);
  }

  @Override
  public Command withoutOffload(Command command) {
    return UsualFlags.withoutOffload(command, List.of("-foffload=disable"));
  }

  @Override
  public List<Guard> buildGuards(Command reference) {
    return UsualFlags.guards(WARNINGS, strictFlags(reference));
  }

  /** GCC finds most uninitialised uses only while it optimises. */
  @Override
  public Optional<Guard> optimiserGuard(Command reference) {
    String flags = "-O1 -Werror=uninitialized -Werror=maybe-uninitialized";
    Guard guard = Guard.of("the optimiser's warnings", flags);
    return reference.level().equals("-O0") ? Optional.of(guard) : Optional.empty();
  }

  @Override
  public Blamer blamer() {
    return new GccBlamer();
  }

  @Override
  public String unoptimisedAttribute() {
    return "__attribute__((noinline, optimize(0)))";
  }

  @Override
  public Upstream upstream() {
    return Upstream.GCC;
  }

  @Override
  public List<List<String>> remedies(Command command) {
    return Text.words(
            "-foffload-options=-latomic -foffload-options=-lm -foffload-options=-lgfortran -latomic -lm -fno-math-errno -ffp-contract=off -fno-strict-aliasing -fno-inline -g0 -foffload-options=-O1")
        .stream()
        .filter(flag -> command.links() || !flag.matches("-l.*|-foffload.*"))
        .map(List::of)
        .toList();
  }

  @Override
  public List<List<String>> leanFlags(Command command, DriverJobs driver) {
    return UsualFlags.stricter(command);
  }

  /** The device's code is made only at the link, whose PTX stays behind under -save-temps. */
  @Override
  public Optional<DeviceCode.Query> deviceCode(Command command, DriverJobs driver) {
    return Optional.of(
            new DeviceCode.Query(
                command.plus("-g1", "-save-temps"), "*.mkoffload.s", PtxLines::read))
        .filter(any -> command.links());
  }

  @Override
  public Optional<Precompilation.Recipe> precompilation(Command command, List<List<String>> jobs) {
    Command flags =
        command.withFlags(
            command.flags().stream()
                .filter(flag -> !flag.isInput() && !flag.is(Command.FOR_THE_LINKER))
                .toList());
    return Optional.of(
        Precompilation.besideHeader(flags.arguments(), command.isCpp(), command.arguments()));
  }
}
