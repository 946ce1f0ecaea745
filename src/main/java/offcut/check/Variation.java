package offcut.check;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import offcut.core.Finding;
import offcut.exec.Step;
import offcut.toolchain.check.HostBuild.Fill;
import offcut.toolchain.check.HostBuild.Watch;

/**
 * One way to build and run a program under the checker. Comparing two of them shows what the
 * program's output depends on.
 *
 * @param settings the variables that the runtime reads, without their prefix
 */
record Variation(Watch watch, Fill fill, Duration limit, Map<String, Long> settings) {
  /**
   * The run that follows the specification: the device has memory of its own, and what is not set
   * holds a pattern. Its budget counts accesses, so that it ends at the same place on any machine.
   */
  static final Variation THOROUGH =
      new Variation(
          Watch.ACCESSES,
          Fill.PATTERN,
          Duration.ofSeconds(12),
          Map.of("BUDGET", 300_000_000L, "LINES", 1L));

  /** The run that others are compared with, to see what one change does to the output. */
  static final Variation BASELINE = THOROUGH.sharingMemory().blind(true);

  /** As {@link #THOROUGH} for a search, which needs no line numbers. */
  static final Variation QUICK =
      new Variation(
          Watch.ACCESSES, Fill.PATTERN, Duration.ofSeconds(2), Map.of("BUDGET", 20_000_000L));

  /** Under the address sanitizer, which cannot follow a second copy of the data. */
  Variation watchingAddresses() {
    return new Variation(Watch.ADDRESSES, fill, limit, settings).sharingMemory();
  }

  /** Filling Fortran's variables silences the warnings about them. */
  Variation unfilled() {
    return new Variation(watch, Fill.NOTHING, limit, settings);
  }

  /** With one copy of all data, so that no mapping can be wrong. */
  Variation sharingMemory() {
    return with("SHARES_MEMORY", 1)
        .with("LINES", watch == Watch.ADDRESSES ? settings.getOrDefault("LINES", 0L) : 0);
  }

  /** With zeroes in all memory that the program does not set. */
  Variation zeroed() {
    return new Variation(watch, Fill.ZEROES, limit, settings).with("ZEROES", 1);
  }

  /** With the value that this finding concerns changed, wherever the defect could change it. */
  Variation disturbing(Finding finding) {
    return blind(false).with("DISTURBED", finding.key());
  }

  /** A blind run looks at no access. It finds only what ends it, and is many times as fast. */
  Variation blind(boolean isBlind) {
    return with("IS_BLIND", isBlind ? 1 : 0);
  }

  /** With regions that round up for 1, and down for -1. */
  Variation rounding(int direction) {
    return with("ROUNDING", direction);
  }

  /** With one member in each team. */
  Variation serial() {
    return with("SERIAL", 1);
  }

  /** With every loop really shared out, so that each member has its own partial results. */
  Variation spread() {
    return with("SPREADS", 1);
  }

  /** The same, as a run of its own. */
  Variation again() {
    return with("AGAIN", 1);
  }

  private Variation with(String name, long value) {
    Map<String, Long> all = new TreeMap<>(settings);
    all.put(name, value);
    return new Variation(watch, fill, limit, all);
  }

  /** Leaks cause no wrong value, and the runtime has its own handler of signals. */
  Map<String, String> environment() {
    Map<String, String> variables = new TreeMap<>(Step.ON_HOST);
    settings.forEach((name, value) -> variables.put("OFFCUT_" + name, value.toString()));
    variables.put(
        "ASAN_OPTIONS",
        "halt_on_error=0:detect_leaks=0:detect_stack_use_after_return=1:symbolize=0:handle_segv=0:allocator_may_return_null=1");
    return variables;
  }
}
