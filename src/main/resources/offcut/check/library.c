// The parts of the C, C++ and Fortran libraries that matter to a check. The link sends the
// program's calls here.

enum { LARGEST_SOILED = 16 << 20 };

static bool is_tracked(void) {
  return is_watching && !is_reporting && pthread_equal(pthread_self(), main_thread);
}

static void *adopt(char *block, size_t bytes, int state) {
  if (!block || !is_tracked()) return block;
  Address start = (Address)block, rounded = (bytes + 3) & ~3ul;
  state |= scope->in.device ? DEVICE_ONLY : 0;
  if (state || scope != &initial)
    EACH_CELL(w, start, rounded) *w.cell = (Cell){.born = now, .state = state};
  is_now_used = true;
  EACH_CELL(w, start + rounded, 8) w.cell->state = PAST_END;
  return block;
}

static void *allocate(size_t bytes, int state) {
  char *block = bytes + 12 < bytes ? NULL : __libc_malloc(bytes + 12);
  if (block && bytes <= LARGEST_SOILED) soil(block, bytes + 12);
  return adopt(block, bytes, state);
}

void *offcut_malloc(size_t bytes) {
  return allocate(bytes, 0);
}

void *offcut_calloc(size_t count, size_t size) {
  size_t bytes;
  bool overflows = __builtin_mul_overflow(count, size, &bytes) || bytes + 12 < bytes;
  return overflows ? NULL : adopt(__libc_calloc(1, bytes + 12), bytes, 0);
}

void offcut_free(void *block) {
  if (block && is_tracked()) {
    size_t bytes = malloc_usable_size(block);
    stretch++;
    EACH_KNOWN_CELL(w, (Address)block, bytes) {
      Mapping *mapping = mapping_in(w.cell);
      if (mapping && !mapping->is_swapped) unmap(mapping);
      *w.cell = (Cell){0};
    }
    if (bytes <= LARGEST_SOILED) soil(block, bytes);
  }
  __libc_free(block);
}

void *offcut_realloc(void *old, size_t bytes) {
  char *block = offcut_malloc(bytes);
  if (block && old) {
    size_t before = malloc_usable_size(old);
    memcpy(block, old, before < bytes ? before : bytes);
    offcut_free(old);
  }
  return block;
}

// Memory that the program allocates on the device by itself. Under the address sanitizer, that
// one's allocator serves.
void *offcut_allocate(size_t bytes, bool is_for_host_too) {
  initialise();
  return is_watching ? allocate(bytes, is_for_host_too ? ON_BOTH : DEVICE_ONLY | DEVICE_UNSET) : malloc(bytes);
}

// Where a copy may read or write: 0 on the host, 1 on the device, 2 on both, and -1 past the end.
int offcut_side_of(Address at, size_t bytes) {
  int states = 0;
  EACH_KNOWN_CELL(w, at, bytes) if ((states |= w.cell->state) & PAST_END) break;
  return states & PAST_END || (at < PAGE && bytes) ? -1 : !is_watching || states & ON_BOTH ? 2 : !!(states & DEVICE_ONLY);
}

// A copy that the program asks of the offload runtime. With no source, it sets the bytes to `value`.
bool offcut_copy(Address to, Address from, int value, size_t bytes, Place here) {
  if (offcut_side_of(to, bytes) < 0 || (from && offcut_side_of(from, bytes) < 0)) {
    report(DEFECT_SECTION, "the copy reaches outside its allocation", here, 0, 0);
    return false;
  }
  if (from) record_range(0, (Range){from, from + bytes}, false, here);
  record_range(0, (Range){to, to + bytes}, true, here);
  EACH_KNOWN_CELL(w, to, bytes) w.cell->state &= ~(DEVICE_UNSET | HOST_UNSET | HOST_STALE | OVERWRITTEN);
  from ? memmove((void *)to, (void *)from, bytes) : memset((void *)to, value, bytes);
  return true;
}

static void *copy_bytes(void *to, const void *from, size_t bytes, Place here) {
  // A copy of a value that was never set is harmless until the value is used.
  if (bytes > 8) touch((Address)from, bytes, false, false, here);
  for (size_t i = 0; bytes <= 8 && i < bytes; i++) touch((Address)from + i, 1, false, false, here);
  touch((Address)to, bytes, true, false, here);
  return memmove(to, from, bytes);
}

static void *set_bytes(void *to, int value, size_t bytes, Place here) {
  touch((Address)to, bytes, true, false, here);
  return memset(to, value, bytes);
}

#define COPIES(prefix)                                                                                     \
  void *prefix##memcpy(void *to, const void *from, size_t n) { return copy_bytes(to, from, n, CALLER); }  \
  void *prefix##memmove(void *to, const void *from, size_t n) { return copy_bytes(to, from, n, CALLER); } \
  void *prefix##memset(void *to, int value, size_t n) { return set_bytes(to, value, n, CALLER); }
COPIES(__wrap_) COPIES(__tsan_)

int __wrap_memcmp(const void *one, const void *other, size_t bytes) {
  touch((Address)one, bytes, false, false, CALLER);
  touch((Address)other, bytes, false, false, CALLER);
  return memcmp(one, other, bytes);
}

int __wrap_pthread_mutex_lock(void *mutex) { return lock((long)mutex, true, CALLER), 0; }
int __wrap_pthread_mutex_unlock(void *mutex) { return unlock((long)mutex), 0; }

// C++ initialises a function's static variable once, whichever thread comes first.
int __wrap___cxa_guard_acquire(char *guard) { return !*guard; }
void __wrap___cxa_guard_release(char *guard) { after_atomic_write((Address)guard, true), *guard = 1; }

// Fortran's input and output get their values by address, and the library is not instrumented.
#define TRANSFER(name, size, writes)                                          \
  void __real__gfortran_transfer_##name(void *, Address, int) __attribute__((weak)); \
  void __wrap__gfortran_transfer_##name(void *unit, Address at, int kind) {   \
    touch(at, size, writes, false, CALLER);                                   \
    __real__gfortran_transfer_##name(unit, at, kind);                         \
  }
TRANSFER(integer, kind, true) TRANSFER(integer_write, kind, false) TRANSFER(real, kind, true)
TRANSFER(real_write, kind, false) TRANSFER(logical_write, kind, false) TRANSFER(complex_write, 2 * kind, false)

typedef struct {
  Address data;
  size_t offset, element_bytes;
  int version;
  signed char rank, type;
  short attribute;
  long span;
  struct { long stride, first, last; } dimensions[];
} Descriptor;

static void touch_array(const Descriptor *array, int rank, Address at, bool writes, Place here) {
  if (!rank--) return touch(at, array->element_bytes, writes, false, here);
  long step = array->dimensions[rank].stride * (array->span ? array->span : (long)array->element_bytes);
  for (long i = 0; i <= array->dimensions[rank].last - array->dimensions[rank].first; i++)
    touch_array(array, rank, at + i * step, writes, here);
}

#define TRANSFER_ARRAY(name, writes)                                                          \
  void __real__gfortran_transfer_##name(void *, Descriptor *, int, size_t) __attribute__((weak)); \
  void __wrap__gfortran_transfer_##name(void *unit, Descriptor *array, int kind, size_t length) { \
    touch_array(array, array->rank, array->data, writes, CALLER);                             \
    __real__gfortran_transfer_##name(unit, array, kind, length);                              \
  }
TRANSFER_ARRAY(array, true) TRANSFER_ARRAY(array_write, false)

// Fortran's own checks of bounds and of allocation end here.
void __wrap__gfortran_runtime_error_at(const char *where, const char *format, ...) {
  char what[300];
  va_list values;
  va_start(values, format);
  vsnprintf(what, sizeof what, format, values);
  die_of(DEFECT_BOUNDS, what, CALLER, 0);
}
