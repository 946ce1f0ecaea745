#include "weather.h"

int main(void) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int day = 0; day < DAYS; ++day)
    sum += readings[day];
  return expect(sum / DAYS, 3);
}
