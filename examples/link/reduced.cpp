void overlap(_Complex s) {
#pragma omp target teams reduction(+ : s)
  ;
}
int main() {}
