void use2(void *);
void caller(int width) {
#pragma omp target teams
  for (; width;)
    use2(__builtin_alloca(1));
}
