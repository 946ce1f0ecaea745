package offcut.lang.fortran.syntax;

import com.google.common.base.Splitter;
import java.util.List;

/** How statements are laid out in lines. A file's extension or its compiler's flags decide it. */
public enum SourceForm {
  FREE,
  /** Code ends in column 72. What follows, such as a card's identifier, is a comment. */
  FIXED,
  /** Fixed form under a flag that lets code go on past column 72. */
  LONG_FIXED,
  /**
   * The form that the passes edit, and that no compiler sees. Each line is one statement, however
   * long, with a blank after each token, so an edit can touch one token and leave its neighbours to
   * other edits. An {@code &} between two tokens says that the line is to be broken there when it
   * is laid out.
   */
  FLAT;

  static final int FIXED_WIDTH = 72;

  /** The columns of fixed form that hold a label and the mark of a continuation. */
  public static final int MARGIN = 6;

  public boolean isFixed() {
    return this == FIXED || this == LONG_FIXED;
  }

  /** The lines of a statement that is given as text. The sentinel is a directive's, or empty. */
  public String lines(String sentinel, String statement) {
    List<String> pieces = Splitter.onPattern("(?<=[ ,])").splitToList(statement);
    return new Layout(this).lines(sentinel, pieces, 0, 0);
  }
}
