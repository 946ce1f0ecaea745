int unrelated(int a) { return a * 2; }
void sum(int n, const double *v) {
  double total[3] = {0};
#pragma acc parallel loop num_gangs(32) reduction(+ : total)
  for (int i = 0; i < n; i++)
    total[i % 3] += v[i];
}
