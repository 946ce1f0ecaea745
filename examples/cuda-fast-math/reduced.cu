#include <cstdio>
__device__ int wrong;
__global__ void transmit(int beacon) {
  double got = sinf(beacon * 3600);
  printf("got %g, expected 0.831216\n", got);
  wrong = !(0.8229038 <= got && got <= 0.8395282);
}
int main() {
  transmit<<<1, 1>>>(9000);
  int status = 1;
  cudaMemcpyFromSymbol(&status, wrong, 4);
  return status;
}
