int total[1];
int main() {
#pragma acc parallel reduction(+ : total)
  ;
}
