#include <cstdio>
__device__ int wrong;
__global__ void transmit(int start) {
  double got = sinf(start * start);
  printf("got %g, expected 0.382515\n", got);
  wrong = !(0.3786898 <= got && got <= 0.3863401);
}
int main() {
  transmit<<<1, 1>>>(3600);
  int status = 1;
  cudaMemcpyFromSymbol(&status, wrong, 4);
  return status;
}
