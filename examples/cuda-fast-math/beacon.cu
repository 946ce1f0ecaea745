// Samples a beacon's carrier an hour after it was switched on.
#include <cstdio>

constexpr int kSamples = 8;

struct Beacon {
  float frequency, amplitude;
};

__device__ float window(int sample) { return 1 - sample / float(kSamples); }

__global__ void transmit(Beacon beacon, float start, float *signal) {
  int sample = threadIdx.x;
  signal[sample] = beacon.amplitude * window(sample) * sinf(beacon.frequency * (start + sample));
}

int main() {
  float *signal, samples[kSamples];
  cudaMalloc(&signal, sizeof samples);
  transmit<<<1, kSamples>>>({9000, 2}, 3600, signal);
  cudaMemcpy(samples, signal, sizeof samples, cudaMemcpyDeviceToHost);
  for (float sample : samples)
    printf("%g\n", sample);
  cudaFree(signal);
}
