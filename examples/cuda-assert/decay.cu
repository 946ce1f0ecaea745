// Lets isotopes decay on the device, which asserts that some of each is always left.
#include <cassert>
#include <cstdio>

constexpr int kIsotopes = 4;

__device__ float remaining(float rate, float years) { return expf(-rate * years); }

__global__ void decay(float *mass, float years) {
  int isotope = threadIdx.x;
  float left = remaining(1.0f + isotope, years);
  assert(left > 0);
  mass[isotope] = 100 * left;
}

int main() {
  float *mass;
  cudaMalloc(&mass, kIsotopes * sizeof(float));
  for (float years = 4; years <= 24; years += 10)
    decay<<<1, kIsotopes>>>(mass, years);
  cudaError_t status = cudaDeviceSynchronize();
  if (status != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    return 1;
  }
  cudaFree(mass);
}
