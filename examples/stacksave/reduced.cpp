int count;
void use(void *);
[[gnu::always_inline]] void withScratch() {
  for (; count;)
    use(__builtin_alloca(1));
}
void score() {
#pragma omp target
  withScratch();
}
