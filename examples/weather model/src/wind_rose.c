#include "weather.h"

void wind_rose(int *gusts, int sectors) {
#pragma omp taskgroup task_reduction(| : gusts[0 : sectors])
  for (int day = 0; day < DAYS; ++day) {
#pragma omp task in_reduction(| : gusts[0 : sectors])
    gusts[day % 2] |= readings[day];
  }
}
