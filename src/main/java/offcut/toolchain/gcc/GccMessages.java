package offcut.toolchain.gcc;

import com.google.common.base.Strings;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.family.CrashDump;
import offcut.toolchain.family.Messages;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.MessageMasks;
import offcut.toolchain.message.Signature;

/** GCC's internal compiler errors, and the file that it writes for a bug report. */
final class GccMessages implements Messages {
  private static final Pattern INTERNAL_ERROR = Pattern.compile("internal compiler error: (.*)");

  private static final Pattern PASS = Pattern.compile("^during (\\w+ pass: \\S+)");

  private static final Pattern DUMPED_JOB = Pattern.compile("(?m)^// (\\S*/)?(cc1|cc1plus) (.*)");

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
  public Optional<String> decisiveLine(Signature expected) {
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
    List<Flag> flags =
        Gcc.DIALECT.options().split(DriverJobs.words(job.group(3).replace('\0', ' ')));
    Command dumped = file.command(Gcc.DIALECT, program, flags, isCpp ? "input.cpp" : "input.c");
    Command replay = dumped.without(Pattern.compile("-[DUI].*|-fpreprocessed")).plus("-S");
    String source = file.text().substring(job.end()).stripLeading();
    return Optional.of(new CrashDump(source, List.of(replay), Optional.empty()));
  }
}
