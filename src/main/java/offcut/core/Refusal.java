package offcut.core;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Ends a run with one sentence for the user, in place of a stack trace. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int exitStatus;

  private Refusal(int exitStatus, String message) {
    super(message);
    this.exitStatus = exitStatus;
  }

  /** A fault in offcut or the machine. */
  public static Refusal fault(String message) {
    return new Refusal(1, message);
  }

  /** Bad usage, or an input that cannot be read. */
  public static Refusal badInput(String message) {
    return new Refusal(2, message);
  }

  public static Refusal nothingToReduce(String message) {
    return new Refusal(3, message);
  }

  /** An end from outside, with the status of SIGTERM. */
  public static Refusal interrupted(String message) {
    return new Refusal(143, message);
  }

  public int exitStatus() {
    return exitStatus;
  }

  /** An exception's cause in a few words. */
  public static String causeOf(Exception failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied for " + failure.getMessage();
    }
    if (failure instanceof NoSuchFileException) {
      return "there is no " + failure.getMessage();
    }
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }

  public static void require(boolean holds, String message) {
    if (!holds) {
      throw badInput(message);
    }
  }

  /**
   * The message, for work that goes on with its next item. A fault of the machine ends that too.
   */
  public String unlessFault() {
    if (isPassing()) {
      throw this;
    }
    return String.valueOf(getMessage());
  }

  /** Adds a sentence if the cause lies with the machine, so that a later try may get further. */
  public Refusal ifPassing(String advice) {
    return isPassing()
        ? new Refusal(exitStatus, String.valueOf(getMessage()).replaceFirst("\\.?$", ". ") + advice)
        : this;
  }

  public boolean isPassing() {
    return exitStatus != 2 && exitStatus != 3;
  }
}
