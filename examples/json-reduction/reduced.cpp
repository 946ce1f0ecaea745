void tally(int levels, int *severity) {
#pragma omp taskgroup
#pragma omp task in_reduction(+ : severity[ : levels])
  ;
}
