package offcut.search;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Ticker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StallTest {
  private long seconds;
  private final Stall stall =
      new Stall(
          new Ticker() {
            @Override
            public long read() {
              return Duration.ofSeconds(seconds).toNanos();
            }
          });

  @Test
  void aSearchStallsOnlyAfterManyTestsAndMuchTimeWithLittleGain() {
    assertFalse(stall.isReached(0, 1000));
    assertFalse(stall.isReached(500, 1000));
    seconds = 100;
    assertFalse(stall.isReached(501, 900));
    seconds = 200;
    assertFalse(stall.isReached(510, 900));
    assertTrue(stall.isReached(600, 895));
  }
}
