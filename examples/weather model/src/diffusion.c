#include "weather.h"

static inline __attribute__((always_inline)) void smooth_column(int levels) {
  solve(__builtin_alloca(levels * sizeof(double)), levels);
}

void diffusion(int steps, int levels) {
#pragma omp target map(to : levels)
  for (int step = 0; step < steps; ++step)
    smooth_column(levels);
}
