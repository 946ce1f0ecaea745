__attribute__((global)) void speeds(__int128 legs, int *p) { *p = *p / legs; }
