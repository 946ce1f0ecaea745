package offcut.pipeline;

import java.io.IOException;
import java.util.List;
import offcut.core.Refusal;
import offcut.core.Source;
import offcut.toolchain.Command;

/** The entries that a compilation database has for one file, of which one should fail. */
public record DatabaseSubject(List<Command> commands) implements Subject {
  private static final int NOTHING_TO_REDUCE = 3;

  @Override
  public Source read() {
    return new CompileSubject(commands.get(0)).read();
  }

  @Override
  public boolean isC() {
    return commands.get(0).isC();
  }

  @Override
  public String resultName() {
    return new CompileSubject(commands.get(0)).resultName();
  }

  @Override
  public Confirmed confirm(Source original, Workshop shop)
      throws IOException, InterruptedException {
    for (Command command : commands.subList(0, commands.size() - 1)) {
      try {
        return new CompileSubject(command).confirm(original, shop);
      } catch (Refusal refusal) {
        if (refusal.exitStatus() != NOTHING_TO_REDUCE) {
          throw refusal;
        }
      }
    }
    return new CompileSubject(commands.get(commands.size() - 1)).confirm(original, shop);
  }
}
