void use(void *);
int width;
__attribute__((always_inline)) void weigh() {
  for (; width;)
    use(__builtin_alloca(1));
}
void smooth() {
#pragma omp target
  weigh();
}
