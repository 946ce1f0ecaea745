void body(__int128 v, double *y) {
#pragma omp target
  *y = v;
}
