void centroids(__int128 total, double *out) {
#pragma omp target
  out[0] = total;
}
