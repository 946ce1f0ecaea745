#include "weather.h"

static inline __attribute__((always_inline)) void trace_rays(int bands) {
  solve(__builtin_alloca(bands * sizeof(double)), bands);
}

void radiation(int steps, int bands) {
#pragma omp target firstprivate(steps)
  for (int step = 0; step < steps; ++step)
    trace_rays(bands);
}
