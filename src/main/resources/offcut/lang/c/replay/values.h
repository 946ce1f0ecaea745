// Goes before a program to record the values of single expressions, as text.
#include <stdio.h>

#define OFFCUT_TYPES(X) \
  X(char, "%d") X(signed char, "%d") X(unsigned char, "%d") X(short, "%d") X(unsigned short, "%d") \
  X(int, "%d") X(unsigned, "%u") X(long, "%ld") X(unsigned long, "%lu") X(long long, "%lld") \
  X(unsigned long long, "%llu") X(float, "%.9g") X(double, "%.17g") X(long double, "%.21Lg")

// The format that prints a value.
#ifdef __cplusplus
#define OFFCUT_OVERLOAD(type, format) \
  inline const char *offcut_format(const type *) { return format "\n"; }
OFFCUT_TYPES(OFFCUT_OVERLOAD) OFFCUT_OVERLOAD(bool, "%d")
inline const char *offcut_format(...) { return "?\n"; }
template <class T> const char *offcut_format_of(const T &value) { return offcut_format(&value); }
#define OFFCUT_FORMAT(value) offcut_format_of(value)
#else
#define OFFCUT_CASE(type, format) type: format "\n",
#define OFFCUT_FORMAT(value) _Generic((value), OFFCUT_TYPES(OFFCUT_CASE) OFFCUT_CASE(_Bool, "%d") default: "?\n")
#endif

static FILE *offcut_file;

#define OFFCUT_PRINT(value) fprintf(offcut_file, OFFCUT_FORMAT(value), value)

// Only a change of the value is written, and only the first.
#define OFFCUT_VALUE(slot, ...) ({ \
  __typeof__((__VA_ARGS__) + 0) offcut_value = (__VA_ARGS__); \
  static __typeof__(offcut_value) offcut_first; \
  static int offcut_written; \
  if (offcut_written == 0 || (offcut_written == 1 && offcut_value != offcut_first)) { \
    if (!offcut_file) offcut_file = fopen("offcut-record", "w"); \
    fprintf(offcut_file, "%d|", slot); \
    OFFCUT_PRINT(offcut_value); \
    offcut_first = offcut_value; \
    offcut_written++; \
  } \
  offcut_value; })
