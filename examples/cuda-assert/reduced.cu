#include <cassert>
__global__ void decay() {
  float left = expf(-(1.0f + threadIdx.x) * 24);
  assert(left > 0);
}
int main() {
  decay<<<1, 4>>>();
  if (cudaDeviceSynchronize())
    return 1;
}
