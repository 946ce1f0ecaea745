void tally(int levels, int *bins) {
#pragma omp taskgroup
#pragma omp task in_reduction(+ : bins[ : levels])
  ;
}
