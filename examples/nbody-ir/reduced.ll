define double @energy() {
  %result = call double @llvm.pow.f64(double 0.000000e+00, double 0.000000e+00)
  ret double %result
}
