#include "weather.h"

static void add_rain(long *total, int day) {
#pragma omp task in_reduction(+ : total[0 : 1])
  total[0] += readings[day];
}

int main(void) {
  long millimetres = 0;
#pragma omp parallel
#pragma omp single
#pragma omp taskgroup task_reduction(+ : millimetres)
  for (int day = 0; day < DAYS; ++day)
    add_rain(&millimetres, day);
  return expect(millimetres, 26);
}
