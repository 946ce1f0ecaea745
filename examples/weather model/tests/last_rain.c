#include "weather.h"

int main(void) {
  int rain = -1;
#pragma omp parallel for schedule(static) lastprivate(conditional : rain)
  for (int day = 0; day < DAYS; ++day)
    if (readings[day] == 5)
      rain = day;
  return expect(rain, 3);
}
