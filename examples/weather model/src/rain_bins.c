#include "weather.h"

void rain_bins(long *millimetres, int bins) {
#pragma omp taskgroup task_reduction(+ : millimetres[0 : bins])
  for (int day = 0; day < DAYS; ++day) {
#pragma omp task in_reduction(+ : millimetres[0 : bins])
    millimetres[day % 2] += readings[day];
  }
}
