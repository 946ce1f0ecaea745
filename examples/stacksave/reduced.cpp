int size();
void use(void *);
int main() {
#pragma omp target teams
  for (; size();)
    use(__builtin_alloca(1));
}
