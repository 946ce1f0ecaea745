#include <stdio.h>
int slot;
int main() {
#pragma omp target parallel for simd linear(slot : 2)
  for (int i = 0; i < 250; ++i)
    slot += 2;
  printf("got %d, expected 500\n", slot);
  return slot != 500;
}
