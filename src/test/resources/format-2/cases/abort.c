int printf(const char *, ...);
void abort(void);
int spare(void) { return 3; }
#ifdef __OPTIMIZE__
int optimised = 1;
#else
int optimised = 0;
#endif
int main(void) { if (optimised) abort(); }
