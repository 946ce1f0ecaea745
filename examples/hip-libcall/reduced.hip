__attribute__((global)) void body(int p, __int128 *p2) { *p2 = p / *p2; }
