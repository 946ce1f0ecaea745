package offcut.toolchain.message;

/** A line that a tool names. Its file is spelled as the tool does, and empty if it gives none. */
public record SourceLine(String file, int line) {}
