void sum() {
  int total[1];
#pragma acc parallel reduction(+ : total)
  ;
}
