int main(void) {
int n = 100;
#pragma omp target parallel for schedule(guided) 
    for (int i = 0; i < 1; ++i) ;
}
