package offcut.search;

/** Looks at the best source now and then, while no test is running. */
public interface Watch {
  Watch NONE =
      new Watch() {
        @Override
        public boolean isDue() {
          return false;
        }

        @Override
        public void look() {}
      };

  boolean isDue();

  /** May end the search with an unchecked exception of its own. */
  void look() throws InterruptedException;
}
