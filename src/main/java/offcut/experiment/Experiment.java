package offcut.experiment;

import java.util.List;
import java.util.Map;

/** Something to find out about a reduced case, for its report. */
public interface Experiment {
  /**
   * What an experiment has found.
   *
   * @param markdown the paragraphs of its section in {@code report.md}, its heading among them
   * @param json its values in {@code report.json}, by field
   * @param files the text of each file that it adds to the output folder and the attachment
   * @param notes sentences for the user's terminal
   * @param opening its line among those that the report opens with, if it has one
   */
  record Result(
      List<String> markdown,
      Map<String, ?> json,
      Map<String, String> files,
      List<String> notes,
      List<String> opening) {
    public static final Result NOTHING = new Result(List.of(), Map.of());

    public Result(
        List<String> markdown, Map<String, ?> json, Map<String, String> files, List<String> notes) {
      this(markdown, json, files, notes, List.of());
    }

    public Result(List<String> markdown, Map<String, ?> json) {
      this(markdown, json, Map.of(), List.of());
    }
  }

  /** Only a case that has a compiler command is experimented on. */
  Result run(Investigation investigation) throws InterruptedException;

  /** The fields that it fills in {@code report.json}, as they are where it did not run. */
  default Map<String, ?> emptyJson() {
    return Map.of();
  }

  /** The files and folders that it may write, which are removed when the result changes. */
  default List<String> fileNames() {
    return List.of();
  }
}
