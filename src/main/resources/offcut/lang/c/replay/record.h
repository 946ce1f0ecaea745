/* Goes before a source of which one piece records its inputs. It includes nothing, since the source may
   set macros for its headers. record.c has the rest, and goes after the source. */
#if defined(__CUDACC__) || defined(__HIP__)
#define OFFCUT_ANYWHERE __attribute__((host)) __attribute__((device))
#else
#define OFFCUT_ANYWHERE
#endif

/* A type's code is a letter of NumberType times 256, plus its size. */
#define OFFCUT_NUMBERS(X) \
  X(char, (char)-1 < 0 ? 'i' : 'u') X(signed char, 'i') X(short, 'i') X(int, 'i') X(long, 'i') X(long long, 'i') \
  X(unsigned char, 'u') X(unsigned short, 'u') X(unsigned, 'u') X(unsigned long, 'u') X(unsigned long long, 'u') \
  X(float, 'f') X(double, 'f')
#define OFFCUT_NO_NUMBER ('?' * 256)
#define OFFCUT_NO_SUBSCRIPT (-2147483647 - 1)
#define OFFCUT_MOST_SUBSCRIPTS 4

/* Starts an execution, and returns its number, or 0 if it is not recorded. */
OFFCUT_ANYWHERE static long long offcut_begin(void);
/* Notes an element's value, unless this execution has used that element before. */
OFFCUT_ANYWHERE static void offcut_note(long long run, int slot, int type, int rank, const int *at, const void *value);
static void offcut_launching(int slot, unsigned long shared_bytes);
static void offcut_launched(void);

/* Each use in the piece, a site, has a row for its subscripts. */
#define OFFCUT_BEGIN(sites) \
  int offcut_at[sites + 1][OFFCUT_MOST_SUBSCRIPTS]; \
  const long long offcut_run = offcut_begin();
#define OFFCUT_BLANK(slot, ...) offcut_note(offcut_run, slot, OFFCUT_CODE(__VA_ARGS__), 0, 0, 0)

#ifdef __cplusplus
template <class T, bool = __is_enum(T)> struct offcut_kind { enum { code = OFFCUT_NO_NUMBER }; };
template <class T> struct offcut_kind<T, true> { enum { code = 'i' * 256 + sizeof(T) }; };
template <class T> struct offcut_type : offcut_kind<T> {};
template <class T> struct offcut_type<T &> : offcut_type<T> {};
template <class T> struct offcut_type<T &&> : offcut_type<T> {};
template <class T> struct offcut_type<const T> : offcut_type<T> {};
template <class T> struct offcut_type<volatile T> : offcut_type<T> {};
template <class T> struct offcut_type<const volatile T> : offcut_type<T> {};
#define OFFCUT_SPECIALISE(type, letter) \
  template <> struct offcut_type<type> { enum { code = (letter) * 256 + sizeof(type) }; };
OFFCUT_NUMBERS(OFFCUT_SPECIALISE) OFFCUT_SPECIALISE(bool, 'b')
#define OFFCUT_CODE(...) offcut_type<decltype((__VA_ARGS__))>::code

template <class T> OFFCUT_ANYWHERE T offcut_see(long long run, int slot, int rank, const int *at, int, T &&value) {
  if (run) offcut_note(run, slot, offcut_type<T>::code, rank, at, (const void *)__builtin_addressof(value));
  return static_cast<T &&>(value);
}
#define OFFCUT_READ(site, slot, rank, counters, ...) \
  offcut_see(offcut_run, slot, rank, offcut_at[site], counters, (__VA_ARGS__))
#define OFFCUT_WRITE OFFCUT_READ

/* What looks like a view's subscript may be the argument of any call. */
template <class T, int Letter = offcut_type<T>::code / 256, bool = Letter == 'i' || Letter == 'u' || Letter == 'b'>
struct offcut_subscript {
  template <class U> OFFCUT_ANYWHERE static int of(const U &) { return OFFCUT_NO_SUBSCRIPT; }
};
template <class T, int Letter> struct offcut_subscript<T, Letter, true> {
  template <class U> OFFCUT_ANYWHERE static int of(const U &value) { return (int)value; }
};
template <class T> OFFCUT_ANYWHERE T offcut_index(int *cell, T &&value) {
  *cell = offcut_subscript<T>::of(value);
  return static_cast<T &&>(value);
}
#define OFFCUT_INDEX(site, place, ...) offcut_index(&offcut_at[site][place], (__VA_ARGS__))
#else
#define OFFCUT_CASE(type, letter) type: (letter) * 256 + sizeof(type),
#define OFFCUT_CODE(...) \
  _Generic((__VA_ARGS__), OFFCUT_NUMBERS(OFFCUT_CASE) OFFCUT_CASE(_Bool, 'b') default: OFFCUT_NO_NUMBER)
#define OFFCUT_READ(site, slot, rank, counters, ...) ({ \
  __auto_type offcut_value##site = (counters, __VA_ARGS__); \
  if (offcut_run) \
    offcut_note(offcut_run, slot, OFFCUT_CODE(offcut_value##site), rank, offcut_at[site], &offcut_value##site); \
  offcut_value##site; })
#define OFFCUT_WRITE(site, slot, rank, counters, ...) (*({ \
  __auto_type offcut_place##site = (counters, &(__VA_ARGS__)); \
  if (offcut_run) \
    offcut_note(offcut_run, slot, OFFCUT_CODE(*offcut_place##site), rank, offcut_at[site], (const void *)offcut_place##site); \
  offcut_place##site; }))
#define OFFCUT_INDEX(site, place, ...) (offcut_at[site][place] = (__VA_ARGS__))
#endif
