void tally(int events, int *p2) {
#pragma omp taskgroup
#pragma omp task in_reduction(+ : p2[ : events])
  ;
}
