package offcut.toolchain.upstream;

import java.util.Map;

/**
 * A regression test.
 *
 * @param name that of the test's own file
 * @param files the text of each of its files, by name
 * @param remark goes on from the name, to say what kind of test it is and how it fared
 */
public record RegressionFiles(String name, Map<String, String> files, String remark) {}
