#include <stdio.h>
int main() {
  int scratch[2], peaks[1];
#pragma acc parallel loop worker private(scratch) copy(peaks)
  for (int d = 0; d < 1; d++) {
#pragma acc loop
    for (int t = 0; t < 2; t++)
      scratch[t] = 1;
    peaks[d] = scratch[1];
  }
  printf("got %d, expected 1\n", *peaks);
  return *peaks != 1;
}
