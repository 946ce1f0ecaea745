int main() {
#pragma omp target
#pragma omp simd
  for (int i = 0; i < 1; ++i)
#pragma omp ordered simd
    {}
}
