void call_weigh(void **p) {
#pragma omp target teams
  {
    for (; *p;)
      ;
    *p = __builtin_alloca(1);
  }
}
