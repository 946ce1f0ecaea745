#include "weather.h"

static void add_snow(long *total, int day) {
#pragma omp task in_reduction(+ : total[0 : 1])
  total[0] += readings[day] < 0;
}

int main(void) {
  long days = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskgroup task_reduction(+ : days)
  for (int day = 0; day < DAYS; ++day)
    add_snow(&days, day);
  return expect(days, 1);
}
