struct array {
  int elems[2];
};
__attribute__((global)) void summarise(unsigned long clock, array mine, int i) {
  for (;; i += 1)
    mine.elems[i] += __int128(i) / clock;
}
