#include <cassert>
__global__ void decay( int years) {
  float left = expf(-(1.0f + threadIdx.x) * years);
  assert(left > 0);
  }

int main() {
  for (int years = 0; years <= 24; years += 1)
    decay<<<1, 4>>>( years);
  if (cudaDeviceSynchronize()) 
    return 1;
  }
