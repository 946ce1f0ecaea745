#include "weather.h"

int main(void) {
  int frost = -1;
#pragma omp parallel for schedule(static) lastprivate(conditional : frost)
  for (int day = 0; day < DAYS; ++day)
    if (readings[day] < 0)
      frost = day;
  return expect(frost, 1);
}
