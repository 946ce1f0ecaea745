// Goes before a program whose values are recorded. The program is run twice: the first run finds how
// far each array is used, and the second writes the values.
#include <stdio.h>
#include <stdlib.h>

#define OFFCUT_TYPES(X) \
  X(char, "%d") X(signed char, "%d") X(unsigned char, "%d") X(short, "%d") X(unsigned short, "%d") \
  X(int, "%d") X(unsigned, "%u") X(long, "%ld") X(unsigned long, "%lu") X(long long, "%lld") \
  X(unsigned long long, "%llu") X(float, "%.9g") X(double, "%.17g") X(long double, "%.21Lg")

// The format that prints a value's type, the conversion for that, and the value.
#ifdef __cplusplus
#define OFFCUT_OVERLOAD(type, format) \
  inline const char *offcut_format(const type *) { return #type "|%" format "|" format "\n"; }
OFFCUT_TYPES(OFFCUT_OVERLOAD) OFFCUT_OVERLOAD(bool, "%d")
inline const char *offcut_format(...) { return "?\n"; }
template <class T> const char *offcut_format_of(const T &value) { return offcut_format(&value); }
#define OFFCUT_FORMAT(value) offcut_format_of(value)
#else
#define OFFCUT_CASE(type, format) type: #type "|%" format "|" format "\n",
#define OFFCUT_FORMAT(value) _Generic((value), OFFCUT_TYPES(OFFCUT_CASE) OFFCUT_CASE(_Bool, "%d") default: "?\n")
#endif

static FILE *offcut_file;
static long offcut_extents[256], offcut_count;

#define OFFCUT_PRINT(value) fprintf(offcut_file, OFFCUT_FORMAT(value), value)

static long offcut_index(int slot, long index) {
  if (index < 0) _Exit(1);
  if (index >= offcut_extents[slot]) offcut_extents[slot] = index + 1;
  return index;
}

// Returns whether this is the second run.
static int offcut_enter(void) {
  FILE *extents = fopen("offcut-extents", "rb");
  if (!extents || !fread(offcut_extents, sizeof offcut_extents, 1, extents)) return 0;
  offcut_file = fopen("offcut-record", "w");
  return 1;
}

static void offcut_leave(void) {
  if (offcut_file) fputs("end\n", offcut_file);
  else fwrite(offcut_extents, sizeof offcut_extents, 1, fopen("offcut-extents", "wb"));
  fflush(0);
  _Exit(0);
}

// For single expressions, in one run. Only a change of the value is written, and only the first.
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
