#include "weather.h"

int printf(const char *, ...);

int expect(long actual, long expected) {
  if (actual != expected)
    printf("expected %ld, got %ld\n", expected, actual);
  return actual != expected;
}
