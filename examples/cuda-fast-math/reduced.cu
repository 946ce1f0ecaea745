#include <cstdio>

constexpr int kSamples = 1;

__global__ void transmit( int start, float *signal) {
  signal[threadIdx.x] = sinf(start * start);
}

int main() {
  float *signal, samples[kSamples];
  cudaMalloc(&signal, sizeof samples);
  transmit<<<1, kSamples>>>( 3600, signal);
  cudaMemcpy(samples, signal, sizeof samples, cudaMemcpyDeviceToHost);
  for (float sample : samples)
    printf("%g\n", sample);
  }
