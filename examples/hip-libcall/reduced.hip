__attribute__((device)) void record(int);
__attribute__((global)) void summarise(unsigned long clock, int p) {
  record(__int128(p) / clock);
}
