int count;
void use2(void *);
[[gnu::always_inline]] void withScratch() {
  for (; count;)
    use2(__builtin_alloca(1));
}
void score() {
#pragma omp target
  withScratch();
}
