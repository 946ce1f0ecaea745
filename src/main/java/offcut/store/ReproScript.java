package offcut.store;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The text of {@code repro.sh}. Every word of the user's is quoted. */
public final class ReproScript {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+=:,./-]+");
  private static final Pattern OFFLOAD_VARIABLE =
      Pattern.compile("(OMP|LIBOMPTARGET|HSA|CUDA)_\\w+");

  private ReproScript() {}

  /** Runs the command in a scratch folder, on a copy of the result that is named {@code copy}. */
  public static String of(
      List<String> command, String result, String copy, Map<String, String> environment) {
    StringBuilder script =
        new StringBuilder(
            """
        #!/bin/sh
        # Runs the command on the reduced source, and exits with its status.
        here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd) || exit
        scratch=$(mktemp -d) || exit
        trap 'rm -rf "$scratch"' EXIT
        cd "$scratch" || exit
        """);
    if (copy.contains("/")) {
      script
          .append("mkdir -p -- ")
          .append(quote(copy.substring(0, copy.lastIndexOf('/'))))
          .append(" || exit\n");
    }
    script
        .append("cp -- \"$here\"/")
        .append(quote(result))
        .append(' ')
        .append(quote(copy))
        .append(" || exit\n");
    new TreeMap<>(environment)
        .forEach(
            (name, value) -> {
              if (OFFLOAD_VARIABLE.matcher(name).matches()) {
                script.append("export ").append(name).append('=').append(quote(value)).append('\n');
              }
            });
    return script
        .append(command.stream().map(ReproScript::quote).collect(joining(" ")))
        .append('\n')
        .toString();
  }

  private static String quote(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
