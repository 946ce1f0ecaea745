void histogram(int *p) {
#pragma omp target
  __atomic_load_n(p, 1);
}
