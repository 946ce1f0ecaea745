int main(void) {
int last = 0;
int r[100] = {0};
int limit = 46;

#pragma omp target parallel for schedule(guided) lastprivate(last) map(r) map(last)
    for (int i = 0; i < 1; ++i) last = r[i] + limit;
}
