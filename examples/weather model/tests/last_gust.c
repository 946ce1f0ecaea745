#include "weather.h"

int main(void) {
  int gust = -1;
#pragma omp parallel for schedule(static) lastprivate(conditional : gust)
  for (int day = 0; day < DAYS; ++day)
    if (readings[day] > 10)
      gust = day;
  return expect(gust, 2);
}
