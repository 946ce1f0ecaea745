package offcut.exec;

import java.util.List;

/**
 * A folder that the steps of a test find empty, but for some paths in it. Where a user may not make
 * a mount namespace, such steps fail.
 *
 * @param visible absolute paths, of which those outside the folder are ignored
 */
public record HiddenFolder(String path, List<String> visible) {}
