# 1 "<headers>" 3
int i;
void load() { __atomic_load_n(&i, 1); }
int main() {
#pragma omp target
  load;
}
