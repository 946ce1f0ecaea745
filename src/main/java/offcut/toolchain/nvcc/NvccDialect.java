package offcut.toolchain.nvcc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.ShellWords;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;

/**
 * nvcc has a long name for each flag, takes a value after a blank or an equals sign, and takes
 * lists with commas. This rewrites the flags that offcut reads to the form that nvcc shares with
 * GCC.
 */
final class NvccDialect extends Dialect {
  private static final Map<String, String> SHORT_NAMES =
      Map.of(
          "--include-path", "-I",
          "--library-path", "-L",
          "--system-include", "-isystem",
          "--pre-include", "-include",
          "--output-file", "-o",
          "--output-directory", "-odir",
          "--dependency-output", "-MF",
          "--optimize", "-O");
  private static final Pattern OPTION =
      Pattern.compile(
          "(?s)("
              + String.join("|", SHORT_NAMES.keySet())
              + "|-[ILO]|-isystem|-include|-o|-odir|-MF|--?(?:x|keep-dir|time|fdevice-time-trace))"
              + "(?:(?:=|(?<=^-[ILO]))(.+))?");
  private static final Pattern FOR_ANOTHER_TOOL = Pattern.compile("-X[a-z]+|--[a-z]+-options");

  /** Scripts around it, such as nvcc_wrapper, take GCC's flags too. */
  NvccDialect() {
    super("nvcc.*", List.of(NvccDialect.class));
  }

  /** A script around it rewrites flags, so the step is the run of nvcc that the script starts. */
  @Override
  public String watchedPrograms() {
    return versionsOf("nvcc");
  }

  @Override
  public List<String> plain(List<String> line) {
    List<String> words = new ArrayList<>();
    List<String> inOutputFolder = List.of();
    for (int i = 0; i < line.size(); i++) {
      Matcher option = OPTION.matcher(line.get(i));
      boolean isOwn = i == 0 || !FOR_ANOTHER_TOOL.matcher(line.get(i - 1)).matches();
      if (!isOwn || !option.matches() || (option.group(2) == null && i + 1 == line.size())) {
        words.add(line.get(i));
        continue;
      }
      String name = SHORT_NAMES.getOrDefault(option.group(1), option.group(1).replace("--", "-"));
      String value = option.group(2) == null ? line.get(++i) : option.group(2);
      switch (name) {
        case "-I", "-L" -> ShellWords.items(value).forEach(item -> words.add(name + item));
        case "-isystem", "-include" ->
            ShellWords.items(value).forEach(it -> words.addAll(List.of(name, it)));
        // A blank may also part a bare -O from the next argument.
        case "-O" ->
            words.addAll(
                option.group(2) != null || value.matches("\\d")
                    ? List.of(name + value)
                    : List.of(name, value));
        case "-time", "-fdevice-time-trace" ->
            words.add(name + "=" + SourceNames.withoutFolder(value));
        case "-odir" -> inOutputFolder = List.of("-o", value + "/a.out");
        case "-keep-dir" -> {
          // Without it, nvcc keeps its files in the test's own folder.
        }
        default -> words.addAll(List.of(name, value));
      }
    }
    if (options().split(words).stream().noneMatch(it -> it.is(Role.ACTION, Role.OUTPUT))) {
      words.addAll(inOutputFolder);
    }
    return words;
  }

  /** nvcc would take a folder with a comma in its path for a list. */
  @Override
  public Flag quoted(Flag flag) {
    boolean isList =
        flag.is(Role.INCLUDE_FOLDER, Role.LIBRARY_FOLDER) && flag.value().contains(",");
    return isList ? flag.withValue('"' + flag.value() + '"') : flag;
  }

  /**
   * A script around nvcc may sort its arguments one by one, so the folder is joined to its flag.
   */
  @Override
  public List<String> searching(String folder, Command compile) {
    return quoted(options().flag(List.of("-I" + folder))).words();
  }

  @Override
  public boolean followsGcc() {
    return false;
  }
}
