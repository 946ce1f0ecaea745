void centroid(double *result, __int128 total) {
#pragma omp target
  *result = total;
}
