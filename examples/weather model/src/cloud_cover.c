#include "weather.h"

void cloud_cover(double *clear, int layers) {
#pragma omp taskgroup task_reduction(* : clear[0 : layers])
  for (int day = 0; day < DAYS; ++day) {
#pragma omp task in_reduction(* : clear[0 : layers])
    clear[day % 2] *= readings[day];
  }
}
