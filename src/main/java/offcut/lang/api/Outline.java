package offcut.lang.api;

import java.util.Map;
import java.util.function.Supplier;

/**
 * What {@code offcut parse} shows of a file.
 *
 * @param opaqueTokens those in what the grammar does not cover
 * @param nodes how many the tree has of each kind
 * @param text writes the tree, with a node on each line and one char for each byte
 */
public record Outline(int opaqueTokens, Map<String, Integer> nodes, Supplier<String> text) {}
