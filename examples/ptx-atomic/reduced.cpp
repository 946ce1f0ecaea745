void load(int *i) {
#pragma omp target
  __atomic_load_n(i, 1);
}
