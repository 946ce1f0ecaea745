package offcut.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Writes the man page and the shell completion from the options themselves, for packaging. */
public final class Manual {
  private Manual() {}

  /** Takes the paths of the two files. */
  public static void main(String[] arguments) throws IOException {
    CommandLine line = Main.commandLine(Optional.empty(), name -> true);
    Files.writeString(Path.of(arguments[0]), page(line));
    Files.writeString(Path.of(arguments[1]), picocli.AutoComplete.bash("offcut", line) + "\n");
  }

  private static String page(CommandLine line) {
    CommandLine.Model.UsageMessageSpec usage = line.getCommandSpec().usageMessage();
    List<String> lines =
        new ArrayList<>(
            List.of(
                ".TH OFFCUT 1 \"\" \"" + Main.version() + "\"",
                ".nh",
                ".ad l",
                ".SH NAME",
                "offcut \\- reduce compiler failures in GPU offload code"));
    lines.addAll(
        List.of(
            ".SH SYNOPSIS",
            verbatim(Stream.of(usage.customSynopsis()).map(String::strip)),
            ".SH DESCRIPTION",
            text(usage.description()),
            ".SH OPTIONS"));
    addOptions(line, Set.of(), lines);
    lines.add(".SH COMMANDS");
    line.getSubcommands()
        .forEach(
            (name, command) -> {
              lines.addAll(
                  List.of(
                      ".SS offcut " + name,
                      text(command.getCommandSpec().usageMessage().description())));
              addOptions(command, line.getCommandSpec().optionsMap().keySet(), lines);
            });
    lines.add(".SH EXIT STATUS");
    usage
        .exitCodeList()
        .forEach(
            (status, meaning) ->
                lines.addAll(List.of(".TP", ".B " + status.strip(), text(meaning))));
    lines.addAll(
        List.of(
            ".SH EXAMPLES",
            verbatim(Stream.of(usage.footer()).skip(1)),
            ".SH SEE ALSO",
            "The manual, in share/doc/offcut beside this page's folder."));
    return String.join("\n", lines) + "\n";
  }

  private static void addOptions(CommandLine command, Set<String> described, List<String> lines) {
    for (CommandLine.Model.OptionSpec option : command.getCommandSpec().options()) {
      if (!described.contains(option.longestName())) {
        String value = option.arity().max() > 0 ? " \\fI" + text(option.paramLabel()) + "\\fR" : "";
        lines.addAll(
            List.of(
                ".TP",
                "\\fB" + text(String.join(", ", option.names())) + "\\fR" + value,
                text(option.description())));
      }
    }
  }

  private static String verbatim(Stream<String> lines) {
    return lines.map(Manual::escape).collect(joining("\n", ".nf\n", "\n.fi"));
  }

  private static String text(String... parts) {
    return escape(String.join(" ", parts).replace("%n", " ").strip());
  }

  private static String escape(String text) {
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq");
  }
}
