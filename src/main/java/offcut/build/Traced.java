package offcut.build;

import java.util.Optional;
import offcut.detect.AsRun;
import offcut.toolchain.command.Command;

/**
 * The command on sources that a build or a link comes down to.
 *
 * @param whole the same sources in the user's whole link, if that has more inputs
 * @param asRun what the user's own command has done, which this one must do too
 */
public record Traced(Command command, Optional<Command> whole, AsRun asRun) {}
