#include <stdio.h>
int main() {
  short sample[32] = {3632};
  for (int i = 0; i < 32; i++)
    sample[i] = sample[i] * sample[i] >> 16;
  printf("got %d, expected 201\n", *sample);
  return *sample != 201;
}
