#include "weather.h"

static void add_sun(long *total, int day) {
#pragma omp task in_reduction(+ : total[0 : 1])
  total[0] += day + 1;
}

int main(void) {
  long hours = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskgroup task_reduction(+ : hours)
  for (int day = 0; day < DAYS; ++day)
    add_sun(&hours, day);
  return expect(hours, 36);
}
