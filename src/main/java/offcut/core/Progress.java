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

  /** Passes everything on, with each note under a name. */
  default Progress about(String name) {
    Progress whole = this;
    return new Progress() {
      @Override
      public void note(String sentence) {
        whole.note(name + ": " + sentence);
      }

      @Override
      public void stage(String stage) {
        whole.stage(stage);
      }

      @Override
      public void size(int tokens) {
        whole.size(tokens);
      }

      @Override
      public void tested() {
        whole.tested();
      }
    };
  }
}
