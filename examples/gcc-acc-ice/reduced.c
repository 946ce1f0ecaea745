int total[1];
void momentum() {
#pragma acc parallel reduction(+ : total)
  ;
}
