void call_withScratch(int count, void **p) {
#pragma omp target teams
  for (; count;)
    *p = __builtin_alloca(1);
}
