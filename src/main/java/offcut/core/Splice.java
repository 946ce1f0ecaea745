package offcut.core;

/** Puts {@code text} in place of a run of bytes, which may be empty. */
public record Splice(int start, int end, String text) implements Span {}
