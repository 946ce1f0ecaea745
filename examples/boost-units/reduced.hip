template <class = double> class quantity;
template <class Y> struct quantity {
  constexpr Y value() { return val_; }
  constexpr quantity(Y val) : val_(val) {}
  Y val_;
};
__attribute__((global)) void speeds(long *out, quantity<__int128> whole) {
  out[0] = quantity<>(whole.value()).value();
}
