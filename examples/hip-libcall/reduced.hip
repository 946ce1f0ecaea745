__attribute__((device)) int use(int);
__attribute__((global)) void toTime(int ticks, __int128 result) {
  use(result / ticks);
}
