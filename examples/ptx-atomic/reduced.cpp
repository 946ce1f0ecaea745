void body(int *result) {
#pragma omp target
  __atomic_load_n(result, 1);
}
