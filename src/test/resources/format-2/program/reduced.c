int printf(const char *, ...);
#ifdef __OPTIMIZE__
int optimised = 1;
#else
int optimised = 0;
#endif
int main(void) {
  if (optimised) {
    printf("wrong by %d\n", 17);
    return 1;
  }
}
