// Stands in for the runtime header of CUDA or HIP, so that a host compiler can build their programs
// for the checker. It has the calls that most programs make. One that needs more does not compile,
// and so is said not to be checked.
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define __host__
#define __device__
#define __global__
#define __constant__
#define __managed__
#define __grid_constant__
#define __shared__ thread_local
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))
#define OFFCUT_API static inline __attribute__((no_sanitize("thread", "undefined"), noinline))
#define OFFCUT_CALLER ((unsigned)(uintptr_t)__builtin_return_address(0))
#ifdef __HIP__
#define API(name) hip##name
enum { warpSize = 64 };
#else
#define API(name) cuda##name
enum { warpSize = 32 };
#endif

#define OFFCUT_VECTORS(name, T)                                                       \
  struct name##2 { T x, y; };                                                         \
  struct name##3 { T x, y, z; };                                                      \
  struct name##4 { T x, y, z, w; };                                                   \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                          \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                  \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
OFFCUT_VECTORS(int, int) OFFCUT_VECTORS(uint, unsigned) OFFCUT_VECTORS(float, float)
OFFCUT_VECTORS(double, double) OFFCUT_VECTORS(char, signed char) OFFCUT_VECTORS(uchar, unsigned char)
OFFCUT_VECTORS(short, short) OFFCUT_VECTORS(ushort, unsigned short) OFFCUT_VECTORS(longlong, long long)
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
};

extern "C" {
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern char offcut_dynamic_shared[];
long offcut_event(long, long, long, long, long, long);
bool offcut_launch(dim3, dim3, size_t, int, void (*)(void *), void *, size_t, unsigned);
bool offcut_copy(const void *, const void *, int, size_t, unsigned);
void *offcut_allocate(size_t, bool);
int offcut_side_of(const void *, size_t), offcut_block_barrier(int, unsigned), offcut_lane();
void offcut_atomic(const volatile void *, size_t, bool, bool, int, unsigned);
const uint64_t *offcut_exchange(uint64_t *, uint64_t, unsigned);
void offcut_fence(), offcut_misuse(const char *, unsigned), offcut_unportable();
}

typedef enum API(Error) { API(Success), API(ErrorInvalidValue), API(ErrorMemoryAllocation), API(ErrorInvalidConfiguration) = 9 } API(Error_t);
enum API(MemcpyKind) { API(MemcpyHostToHost), API(MemcpyHostToDevice), API(MemcpyDeviceToHost), API(MemcpyDeviceToDevice), API(MemcpyDefault) };
enum { API(StreamDefault), API(StreamNonBlocking), API(LimitStackSize) = 0, API(LimitPrintfFifoSize), API(LimitMallocHeapSize) };
typedef struct offcut_queue *API(Stream_t), *API(Event_t);

namespace offcut {
typedef API(Error_t) Error;
typedef offcut_queue *Queue;
enum : long { ALL = -99, NONE = -2 };
inline Error &last_error() { static Error error; return error; }
OFFCUT_API Error result(bool works, Error otherwise) { return works ? Error() : last_error() = otherwise; }

// Opens work on a queue. The default stream waits for all others, and they wait for it.
OFFCUT_API void open(int kind, long queue, long awaited) {
  offcut_event(EVENT_OPEN, 0, kind, TRAIT_KERNEL, 0, 0);
  offcut_event(EVENT_ASYNC, 0, queue, 0, 0, 0);
  offcut_event(EVENT_WAIT, 0, awaited, 0, 0, 0);
  offcut_event(EVENT_START, 0, 0, 0, 0, 0);
}
OFFCUT_API void open(int kind, Queue stream) { open(kind, (long)stream, stream ? 0 : ALL); }
OFFCUT_API Error close() { return offcut_event(EVENT_CLOSE, 0, 0, 0, 0, 0), Error(); }
OFFCUT_API Error wait(long queue, long awaited) { return open(KIND_WAIT, queue, awaited), close(); }

// A copy to or from pageable memory is over, for the host, when the call returns.
OFFCUT_API Error copy(void *to, const void *from, int value, size_t bytes, int kind, Queue stream, bool waits, unsigned here) {
  int target = offcut_side_of(to, bytes), source = from ? offcut_side_of(from, bytes) : 2;
  if (kind != API(MemcpyDefault) && ((kind & 1 && !target) || (kind & 2 && !source)))
    offcut_misuse("the copy takes memory of the host for memory of the device", here);
  open(KIND_WAIT, stream);
  bool works = offcut_copy(to, from, value, bytes, here);
  close();
  if (waits || !target || !source) wait(NONE, (long)stream);
  return result(works, API(ErrorInvalidValue));
}

template <class T> OFFCUT_API Error allocate(T **block, size_t bytes, bool is_for_host_too) {
  return result((*block = (T *)offcut_allocate(bytes, is_for_host_too)), API(ErrorMemoryAllocation));
}

// k<<<grid, block>>>(a, b) has become launch(grid, block).of([&](auto... x) { k(x...); })(a, b).
struct launch {
  dim3 grid, block;
  size_t shared_bytes;
  Queue stream;
  launch(dim3 grid, dim3 block, size_t bytes = 0, Queue stream = 0) : grid(grid), block(block), shared_bytes(bytes), stream(stream) {}
  template <class Kernel> struct call {
    const launch &shape;
    Kernel kernel;
    template <class... Values> __attribute__((no_sanitize("thread"), noinline)) void operator()(Values... values) {
      Kernel own = kernel;  // The device cannot read this object.
      auto thread = [=] { own(values...); };
      open(KIND_DEVICE, shape.stream);
      bool works = offcut_launch(shape.grid, shape.block, shape.shared_bytes, warpSize,
                                 [](void *body) { (*(decltype(thread) *)body)(); }, &thread, sizeof thread, OFFCUT_CALLER);
      close();
      result(works, API(ErrorInvalidConfiguration));
    }
  };
  template <class Kernel> call<Kernel> of(Kernel kernel) const { return {*this, kernel}; }
  // An argument in braces has no type of its own, and takes that of the kernel's parameter.
  template <class... Values> struct typed_call {
    call<void (*)(Values...)> plain;
    void operator()(Values... values) { plain(values...); }
  };
  template <class... Values> typed_call<Values...> typed(void (*kernel)(Values...)) const { return {of(kernel)}; }
};

template <class T> struct same { typedef T type; };

template <class T> OFFCUT_API T shuffle(uint64_t mask, T value, int lane, bool is_inside, unsigned here) {
  union { uint64_t bits; T value; } own = {0};
  own.value = value;
  const uint64_t *all = offcut_exchange(&mask, own.bits, here);
  if (is_inside) own.bits = all[lane];
  return own.value;
}

OFFCUT_API uint64_t ballot(uint64_t mask, int value, unsigned here) {
  const uint64_t *all = offcut_exchange(&mask, !!value, here);
  uint64_t votes = 0, threads = blockDim.x * blockDim.y * blockDim.z;
  for (unsigned lane = 0; lane < warpSize && lane < threads; lane++) votes |= (mask >> lane & all[lane] & 1) << lane;
  return votes;
}
}  // namespace offcut

#define OFFCUT_CALL OFFCUT_API offcut::Error
#define OFFCUT_STREAM offcut::Queue stream = 0
template <class T> OFFCUT_CALL API(Malloc)(T **block, size_t bytes) { return offcut::allocate(block, bytes, false); }
template <class T> OFFCUT_CALL API(MallocManaged)(T **block, size_t bytes, int = 0) { return offcut::allocate(block, bytes, true); }
template <class T> OFFCUT_CALL API(MallocHost)(T **block, size_t bytes, int = 0) { return offcut::allocate(block, bytes, true); }
template <class T> OFFCUT_CALL API(HostMalloc)(T **block, size_t bytes, int = 0) { return offcut::allocate(block, bytes, true); }
OFFCUT_CALL API(DeviceSynchronize)() { return offcut::wait(offcut::NONE, offcut::ALL); }
OFFCUT_CALL API(Free)(void *block) { return API(DeviceSynchronize)(), free(block), offcut::Error(); }
OFFCUT_CALL API(FreeHost)(void *block) { return API(Free)(block); }
OFFCUT_CALL API(HostFree)(void *block) { return API(Free)(block); }
OFFCUT_CALL API(Memcpy)(void *to, const void *from, size_t n, int kind) { return offcut::copy(to, from, 0, n, kind, 0, true, OFFCUT_CALLER); }
OFFCUT_CALL API(MemcpyAsync)(void *to, const void *from, size_t n, int kind, OFFCUT_STREAM) { return offcut::copy(to, from, 0, n, kind, stream, false, OFFCUT_CALLER); }
OFFCUT_CALL API(Memset)(void *to, int value, size_t n) { return offcut::copy(to, 0, value, n, 1, 0, true, OFFCUT_CALLER); }
OFFCUT_CALL API(MemsetAsync)(void *to, int value, size_t n, OFFCUT_STREAM) { return offcut::copy(to, 0, value, n, 1, stream, false, OFFCUT_CALLER); }
#define HIP_SYMBOL(name) name
template <class T> OFFCUT_CALL API(MemcpyToSymbol)(T &to, const void *from, size_t n, size_t offset = 0, int = 0) { return offcut::copy((char *)&to + offset, from, 0, n, 4, 0, true, OFFCUT_CALLER); }
template <class T> OFFCUT_CALL API(MemcpyFromSymbol)(void *to, T &from, size_t n, size_t offset = 0, int = 0) { return offcut::copy(to, (char *)&from + offset, 0, n, 4, 0, true, OFFCUT_CALLER); }
OFFCUT_CALL API(StreamCreateWithFlags)(offcut::Queue *queue, int) { return *queue = (offcut::Queue)malloc(1), offcut::Error(); }
OFFCUT_CALL API(StreamCreate)(offcut::Queue *queue) { return API(StreamCreateWithFlags)(queue, 0); }
OFFCUT_CALL API(EventCreate)(offcut::Queue *queue) { return API(StreamCreate)(queue); }
OFFCUT_CALL API(StreamSynchronize)(offcut::Queue queue) { return offcut::wait(offcut::NONE, queue ? (long)queue : offcut::ALL); }
OFFCUT_CALL API(EventSynchronize)(offcut::Queue event) { return API(StreamSynchronize)(event); }
OFFCUT_CALL API(EventRecord)(offcut::Queue event, OFFCUT_STREAM) { return offcut::wait((long)event, stream ? (long)stream : offcut::ALL); }
OFFCUT_CALL API(StreamWaitEvent)(offcut::Queue stream, offcut::Queue event, int = 0) { return offcut::wait((long)stream, (long)event); }
OFFCUT_CALL API(EventElapsedTime)(float *time, offcut::Queue, offcut::Queue) { return offcut_unportable(), *time = 1, offcut::Error(); }
OFFCUT_CALL API(GetDeviceCount)(int *count) { return *count = 1, offcut::Error(); }
OFFCUT_CALL API(GetDevice)(int *device) { return *device = 0, offcut::Error(); }
OFFCUT_CALL API(PeekAtLastError)() { return offcut::last_error(); }
OFFCUT_CALL API(GetLastError)() { offcut::Error last = offcut::last_error(); return offcut::last_error() = offcut::Error(), last; }
OFFCUT_API const char *API(GetErrorString)(offcut::Error error) { return !error ? "no error" : error == 1 ? "invalid argument" : error == 2 ? "out of memory" : "invalid configuration argument"; }
#define OFFCUT_IGNORED(name) template <class... Values> OFFCUT_CALL API(name)(Values...) { return offcut::Error(); }
OFFCUT_IGNORED(StreamDestroy) OFFCUT_IGNORED(EventDestroy) OFFCUT_IGNORED(SetDevice) OFFCUT_IGNORED(DeviceReset) OFFCUT_IGNORED(DeviceSetLimit)
#define hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...) kernel<<<grid, block, bytes, stream>>>(__VA_ARGS__)
#define HIP_KERNEL_NAME(...) __VA_ARGS__

OFFCUT_API void __syncthreads() { offcut_block_barrier(0, OFFCUT_CALLER); }
OFFCUT_API int __syncthreads_count(int value) { return offcut_block_barrier(value, OFFCUT_CALLER); }
OFFCUT_API int __syncthreads_or(int value) { return !!offcut_block_barrier(value, OFFCUT_CALLER); }
OFFCUT_API int __syncthreads_and(int value) { return !offcut_block_barrier(!value, OFFCUT_CALLER); }
OFFCUT_API void __syncwarp(uint64_t mask = ~0ull) { offcut_exchange(&mask, 0, OFFCUT_CALLER); }
OFFCUT_API void __threadfence() { offcut_fence(); }
OFFCUT_API void __threadfence_block() { offcut_fence(); }
OFFCUT_API uint64_t __ballot_sync(uint64_t mask, int value) { return offcut::ballot(mask, value, OFFCUT_CALLER); }
OFFCUT_API int __any_sync(uint64_t mask, int value) { return !!offcut::ballot(mask, value, OFFCUT_CALLER); }
OFFCUT_API int __all_sync(uint64_t mask, int value) { return !offcut::ballot(mask, !value, OFFCUT_CALLER); }

#define OFFCUT_SHUFFLE(name, source)                                                               \
  template <class T> OFFCUT_API T name##_sync(uint64_t mask, T value, int n, int width = warpSize) { \
    int own = offcut_lane(), first = own / width * width, lane = (source);                         \
    return offcut::shuffle(mask, value, lane, lane >= first && lane < first + width, OFFCUT_CALLER); \
  }                                                                                                \
  template <class T> OFFCUT_API T name(T value, int n, int width = warpSize) { return name##_sync(~0ull, value, n, width); }
OFFCUT_SHUFFLE(__shfl, first + (n & (width - 1))) OFFCUT_SHUFFLE(__shfl_up, own - n)
OFFCUT_SHUFFLE(__shfl_down, own + n) OFFCUT_SHUFFLE(__shfl_xor, own ^ n)

#define OFFCUT_ATOMIC(name, result, ...)                                                           \
  template <class T> OFFCUT_API T name(T *at, ##__VA_ARGS__, typename offcut::same<T>::type value) { \
    offcut_atomic(at, sizeof(T), true, true, 0, OFFCUT_CALLER);                                    \
    T old = *at;                                                                                   \
    return *at = (result), old;                                                                    \
  }
#define OFFCUT_ATOMICS(name, ...) OFFCUT_ATOMIC(name, __VA_ARGS__) OFFCUT_ATOMIC(name##_block, __VA_ARGS__) OFFCUT_ATOMIC(name##_system, __VA_ARGS__)
OFFCUT_ATOMICS(atomicAdd, old + value) OFFCUT_ATOMICS(atomicSub, old - value) OFFCUT_ATOMICS(atomicExch, value)
OFFCUT_ATOMICS(atomicMin, value < old ? value : old) OFFCUT_ATOMICS(atomicMax, value > old ? value : old)
OFFCUT_ATOMICS(atomicAnd, old & value) OFFCUT_ATOMICS(atomicOr, old | value) OFFCUT_ATOMICS(atomicXor, old ^ value)
OFFCUT_ATOMICS(atomicInc, old >= value ? 0 : old + 1) OFFCUT_ATOMICS(atomicDec, !old || old > value ? value : old - 1)
OFFCUT_ATOMICS(atomicCAS, old == expected ? value : old, typename offcut::same<T>::type expected)

template <class A, class B> inline auto min(A a, B b) -> decltype(a + b) { return b < a ? b : a; }
template <class A, class B> inline auto max(A a, B b) -> decltype(a + b) { return a < b ? b : a; }
template <class T> inline T __ldg(const T *at) { return *at; }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float __fdividef(float a, float b) { return a / b; }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(uint64_t x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline void __trap() { abort(); }
#define __expf expf
#define __logf logf
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define OFFCUT_BITS(name, To, From) OFFCUT_API To name(From from) { union { From from; To to; } both = {from}; return both.to; }
OFFCUT_BITS(__float_as_int, int, float) OFFCUT_BITS(__int_as_float, float, int) OFFCUT_BITS(__float_as_uint, unsigned, float)
OFFCUT_BITS(__uint_as_float, float, unsigned) OFFCUT_BITS(__double_as_longlong, long long, double) OFFCUT_BITS(__longlong_as_double, double, long long)
#undef API
