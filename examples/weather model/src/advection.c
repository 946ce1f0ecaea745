#include "weather.h"

static inline __attribute__((always_inline)) void shift_row(int cells) {
  solve(__builtin_alloca(cells * sizeof(double)), cells);
}

void advection(int steps, int cells) {
#pragma omp target
  for (int step = 0; step < steps; ++step)
    shift_row(cells);
}
