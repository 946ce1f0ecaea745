package offcut.core;

/** Receives a run's progress, for display. Called from many threads. */
public interface Progress {
  /** Shows nothing. */
  Progress NONE =
      new Progress() {
        @Override
        public void note(String sentence) {}

        @Override
        public void stage(String name) {}

        @Override
        public void size(int tokens) {}

        @Override
        public void tested() {}
      };

  void note(String sentence);

  void stage(String name);

  void size(int tokens);

  void tested();

  /** Names the pass or the stage whose candidate has just been tested. */
  default void tried(String pass) {}

  /** Gives the tokens of the best source that do not come from a library's headers. */
  default void ownSize(int tokens) {}

  /** Gives the place of the failure, or a more exact one than before. */
  default void located(Location place) {}

  /** Passes everything on, with each note under a name. */
  default Progress about(String name) {
    return new Forwarding(this) {
      @Override
      public void note(String sentence) {
        super.note(name + ": " + sentence);
      }
    };
  }

  /** Passes everything on to another. */
  class Forwarding implements Progress {
    private final Progress next;

    public Forwarding(Progress next) {
      this.next = next;
    }

    @Override
    public void note(String sentence) {
      next.note(sentence);
    }

    @Override
    public void stage(String name) {
      next.stage(name);
    }

    @Override
    public void size(int tokens) {
      next.size(tokens);
    }

    @Override
    public void tested() {
      next.tested();
    }

    @Override
    public void tried(String pass) {
      next.tried(pass);
    }

    @Override
    public void ownSize(int tokens) {
      next.ownSize(tokens);
    }

    @Override
    public void located(Location place) {
      next.located(place);
    }
  }
}
