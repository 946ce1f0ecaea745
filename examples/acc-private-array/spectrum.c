/* Filters each detector's samples through a scratch array, and sums up the peaks. */
#include <stdio.h>
#include <stdlib.h>

enum { DETECTORS = 200, TAPS = 8 };

struct run {
  int *samples;
  int *peaks;
  int gain;
};

static void acquire(struct run *run) {
  for (int d = 0; d < DETECTORS; d++)
    for (int t = 0; t < TAPS; t++)
      run->samples[d * TAPS + t] = (d * 7 + t * 3) % 23 + 1;
}

static void amplify(int *samples, int count, int gain) {
#pragma acc parallel loop present(samples[0:count])
  for (int i = 0; i < count; i++)
    samples[i] *= gain;
}

static void filter(const int *samples, int *peaks, int detectors) {
  int scratch[TAPS];
#pragma acc parallel loop gang worker private(scratch) present(samples[0:detectors * TAPS]) copyout(peaks[0:detectors])
  for (int d = 0; d < detectors; d++) {
#pragma acc loop vector
    for (int t = 0; t < TAPS; t++)
      scratch[t] = samples[d * TAPS + t] * (t + 1);
    peaks[d] = scratch[3] + scratch[7];
  }
}

int main(void) {
  struct run run = {malloc(DETECTORS * TAPS * sizeof(int)), malloc(DETECTORS * sizeof(int)), 3};
  if (!run.samples || !run.peaks)
    return 2;
  acquire(&run);
  int *samples = run.samples;
#pragma acc data copyin(samples[0:DETECTORS * TAPS])
  {
    amplify(samples, DETECTORS * TAPS, run.gain);
    filter(samples, run.peaks, DETECTORS);
  }
  long total = 0;
  for (int d = 0; d < DETECTORS; d++)
    total += run.peaks[d];
  printf("%d detectors, total %ld\n", DETECTORS, total);
  free(run.samples);
  free(run.peaks);
}
