#include "weather.h"

int main(void) {
  int highest = readings[0];
#pragma omp parallel for reduction(max : highest)
  for (int day = 0; day < DAYS; ++day)
    highest = readings[day] > highest ? readings[day] : highest;
  return expect(highest, 12);
}
