void use2(void *);
void caller(int count) {
#pragma omp target teams
  for (; count;)
    use2(__builtin_alloca(1));
}
