#include <stdio.h>
int main() {
  int scratch[2], peaks[1];
#pragma acc parallel loop private(scratch)
  for (int d = 0; d < 1; d++) {
#pragma acc loop
    for (int t = 0; t < 2; t++)
      scratch[t] = 1;
    *peaks = scratch[1];
  }
  printf("got %d, expected 1\n", *peaks);
  return *peaks != 1;
}
