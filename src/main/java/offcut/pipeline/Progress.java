package offcut.pipeline;

/** Hears how a run is going. Called from many threads. */
public interface Progress {
  void note(String sentence);

  void stage(String name);

  void size(int tokens);

  void tested();
}
