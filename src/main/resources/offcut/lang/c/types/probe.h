// Makes any C++11 compiler describe a type, or give a constant's value, in a warning.
// Each use of offcut_say<F>() is deprecated, and the warning spells F:
//   offcut_fact<offcut_data<question, kind, size, alignment, layers...>, Core, offcut_end>
// Core is the type without its pointers, references, qualifiers and bounds, which are the layers.
template <long long...> struct offcut_data;
struct offcut_end;
template <class Data, class Core, class End> struct offcut_fact;
template <class Fact> __attribute__((deprecated)) constexpr bool offcut_say() { return true; }

template <long long Size, long long Alignment> struct offcut_layout {
  static constexpr long long size = Size, alignment = Alignment;
};
template <class T> offcut_layout<sizeof(T), alignof(T)> offcut_measure(int);
template <class T> offcut_layout<0, 1> offcut_measure(long);

template <long long Question, class T, long long... Layers> struct offcut_type {
  typedef decltype(offcut_measure<T>(0)) layout;
  static constexpr long long kind = __is_class(T) || __is_union(T) ? 1 : __is_enum(T) ? 2 : 0;
  typedef offcut_fact<offcut_data<Question, kind, layout::size, layout::alignment, Layers...>, T, offcut_end> fact;
};
template <long long Q, class T, long long... L> struct offcut_type<Q, T *, L...> : offcut_type<Q, T, L..., -1> {};
template <long long Q, class T, long long... L> struct offcut_type<Q, T *__restrict, L...> : offcut_type<Q, T *, L...> {};
template <long long Q, class T, long long... L> struct offcut_type<Q, T &, L...> : offcut_type<Q, T, L..., -2> {};
template <long long Q, class T, long long... L> struct offcut_type<Q, T &&, L...> : offcut_type<Q, T, L..., -3> {};
template <long long Q, class T, long long... L> struct offcut_type<Q, const T, L...> : offcut_type<Q, T, L..., -4> {};
template <long long Q, class T, long long... L> struct offcut_type<Q, volatile T, L...> : offcut_type<Q, T, L..., -5> {};
template <long long Q, class T, long long... L>
struct offcut_type<Q, const volatile T, L...> : offcut_type<Q, T, L..., -4, -5> {};
template <long long Q, class T, long long... L> struct offcut_type<Q, T[], L...> : offcut_type<Q, T, L..., 1> {};
template <long long Q, class T, decltype(sizeof 0) N, long long... L>
struct offcut_type<Q, T[N], L...> : offcut_type<Q, T, L..., N> {};
template <long long Q, class T, decltype(sizeof 0) N, long long... L>
struct offcut_type<Q, const T[N], L...> : offcut_type<Q, const T, L..., N> {};

// A constant is of kind 3. Its "size" is its value, and its "alignment" says whether it has one.
// Only an integer or an enumerator has one, since any other value would not survive the cast.
// In CUDA, device code can name only the functions that are constexpr, even in a decltype.
template <class T> constexpr T offcut_copy(T value) { return value; }
template <class T> constexpr auto offcut_is_integer(int) -> decltype(T() % 2, true) { return !__is_class(T); }
template <class T> constexpr bool offcut_is_integer(long) { return __is_enum(T); }
template <class T, bool = offcut_is_integer<T>(0)> struct offcut_number {
  static constexpr long long of(T value) { return (long long)value; }
};
template <class T> struct offcut_number<T, false> { static constexpr long long of(const T &); };
template <long long Question, bool IsConstant, long long Value>
using offcut_value = offcut_fact<offcut_data<Question, 3, Value, IsConstant>, void, offcut_end>;
