/* Stands before a C or C++ source whose directives have been lowered. */
#ifdef __cplusplus
extern "C" {
#endif
long offcut_event(long, long, long, long, long, long);
int offcut_is_initial_device(void);
#ifdef __cplusplus
}
struct offcut_other {
  long sort;
  template <class T> offcut_other(const T &) : sort(__is_class(T) || __is_union(T) ? -2 : -1) {}
};
static inline long offcut_pointee(const volatile void *pointer) { return (long)pointer; }
static inline long offcut_pointee(offcut_other value) { return value.sort; }
#define OFFCUT_ADDRESS(x) ((long)__builtin_addressof(x))
#define OFFCUT_POINTEE(x) offcut_pointee(x)
#else
#define OFFCUT_ADDRESS(x) ((long)&(x))
/* Class 5 is that of pointers and arrays, and 12 and 13 are those of structs and unions. */
#define OFFCUT_POINTEE(x) \
  ((long)__builtin_choose_expr(__builtin_classify_type(x) == 5, (x), __builtin_classify_type(x) >= 12 ? -2 : -1))
#endif
/* OFFCUT_POINTEE gives what a pointer points to, an array's own address, -1 for any other scalar
   and -2 for a struct. */
#define OFFCUT_IS_ARRAY(x) (OFFCUT_POINTEE(x) == OFFCUT_ADDRESS(x))
