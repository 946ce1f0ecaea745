#include <stdio.h>
__managed__ float mass;
__global__ void replay() {
  mass = 1 * expf(-4 * 24.0);
}
int main() {
  replay<<<1, 1>>>();
  cudaDeviceSynchronize();
  printf("got %g, expected 2.03048e-42\n", mass);
  return !(2.03046e-42 <= mass && mass <= 2.0305e-42);
}
