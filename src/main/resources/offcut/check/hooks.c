// What the compiler's instrumentation calls. It is meant for ThreadSanitizer's and UBSan's
// libraries, so every compiler that has those flags serves, also where the libraries are missing.

static bool is_initialised;
static pthread_t main_thread;

static void spend(void) {
  if (!--run.budget) give_up("it runs too long");
}

static void on_crash(int number, siginfo_t *cause, void *context) {
  Address at = (Address)cause->si_addr;
  bool overflows = number == SIGSEGV && at + (1 << 20) - current_stack.start < 2 << 20;
  if (overflows && current_stack.start != main_stack.start) {
    // Only deep recursion is the program's fault. Large frames may fit a real thread's stack.
    void *frames[1000];
    if (backtrace(frames, 1000) < 1000) give_up("it needs a larger stack");
  }
  void *frames[3];
  Place here = backtrace(frames, 3) == 3 ? (Address)frames[2] + 1 : 0;
  const char *what = overflows ? "its recursion overflows the stack" : number == SIGFPE ? "it divides by zero"
                     : number == SIGILL ? "it reaches code that has no defined behaviour" : "it uses an invalid address";
  die_of(DEFECT_CRASH, what, here & (SITE - 1) ? here & (SITE - 1) : 1, 0);
}

// A program that aborts by itself has no defect for that, but the line is worth knowing.
static void on_abort(int number) {
  dprintf(findings_file, "aborts\n");
  write_place(1, true);
}

static void initialise(void) {
  static char signal_stack[1 << 18];
  if (is_initialised) return;
  is_initialised = true;
  open_findings();
  find_ranges();
  main_thread = pthread_self();
  current_stack = main_stack, lowest_on_stack = main_stack.end;
  void *frame;
  backtrace(&frame, 1);  // Its first call loads a library, which a signal's handler cannot.
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
  struct sigaction handler = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  for (int i = 0; i < 4; i++) sigaction(signals[i], &handler, NULL);
  signal(SIGABRT, on_abort);
}

static __attribute__((constructor(101))) void initialise_first(void) {
  initialise();
}

static void touch(Address at, size_t size, bool writes, bool is_atomic, Place here) {
  Scope *own = scope;
  if (own->phase == STARTING && writes && holds(current_stack, at) && !own->stack.start) {
    Range *captures = &own->captures;
    captures->start = captures->start && captures->start < at ? captures->start : at;
    captures->end = captures->end > at + size ? captures->end : at + size;
  }
  if (own->phase == OPENING || own->phase == STARTING || !is_watching || is_reporting) return;
  spend();
  if (run.is_blind && own->kind != KIND_ATOMIC && !is_atomic && !own->in.is_atomic) return;
  if (last_write.size) settle_last_write();
  bool records = own->in.is_parallel || running.count || (writes && holds(statics, at));
  bool is_wrong = false, races = false;
  is_atomic = own->in.is_atomic || (is_atomic && own->phase != ENDING);
  if (own->kind == KIND_ATOMIC) before_atomic(at);
  int states = 0;
  for (Walk w = {at, at + size}; advance(&w, records || own->in.device);) {
    states |= w.cell->state;
    if (w.cell->state & PAST_END)
      is_wrong |= report(DEFECT_BOUNDS, "it accesses memory past the end of an allocation", here, 0, 0);
    else if (own->in.device || w.cell->mapping || w.cell->state)
      is_wrong |= check_mapping(&w, writes, here);
    if (!records) continue;
    Access access = {now, here, is_atomic};
    if (has_two_sides && own->in.device && (mapping_in(w.cell) || (w.cell->state & DEVICE_ONLY && !w.cell->born)))
      EACH_CELL(copy, DEVICE_SIDE + w.at, w.size) races |= record(w.at, copy.cell, access, writes);
    else
      races |= record(w.at, w.cell, access, writes);
  }
  if (own->kind == KIND_ATOMIC && writes) after_atomic_write(at, own->traits & TRAIT_FENCES);
  if (!writes && !(states & (DEVICE_UNSET | HOST_UNSET | PAST_END)) && at >= PAGE && is_soiled(at, size))
    is_wrong |= report(DEFECT_UNINITIALISED, "it reads a value that was never set", here, 0, -at);
  if (!run.disturbed || at < PAGE) return;
  if (!writes && (is_wrong || (races && states & CHANGED))) disturb(at, size);
  if (writes) {
    last_write.at = at, last_write.size = size < 8 ? size : 8, last_write.races = races || is_wrong;
    memcpy(last_write.before, (void *)at, last_write.size);
  }
}

// An inner loop reads the same pointers and bounds again and again, which shows nothing new.
static inline void read_plainly(Address at, size_t size, Place here) {
  static struct { Address at; uint64_t stretch; } recent[64];
  int slot = at / 4 % 64;
  if (recent[slot].at == at + size && recent[slot].stretch == stretch && !run.disturbed) return spend();
  recent[slot].at = at + size, recent[slot].stretch = scope->phase == RUNNING && scope->kind != KIND_ATOMIC ? stretch : 0;
  touch(at, size, false, false, here);
}

#define PLAIN_ACCESSES(size)                                                              \
  void __tsan_read##size(Address at) { read_plainly(at, size, CALLER); }                  \
  void __tsan_write##size(Address at) { touch(at, size, true, false, CALLER); }           \
  void __tsan_unaligned_read##size(Address at) { touch(at, size, false, false, CALLER); } \
  void __tsan_unaligned_write##size(Address at) { touch(at, size, true, false, CALLER); }
PLAIN_ACCESSES(1) PLAIN_ACCESSES(2) PLAIN_ACCESSES(4) PLAIN_ACCESSES(8) PLAIN_ACCESSES(16)

void __tsan_init(void) { initialise(), is_watching = true; }
void __tsan_func_entry(void *caller) {
  if (!pthread_equal(pthread_self(), main_thread)) give_up("it starts threads of its own");
}
void __tsan_func_exit(void) {}
void __tsan_vptr_update(Address at, void *value) {}
void __tsan_vptr_read(Address at) {}
void __tsan_read_range(Address at, size_t size) { touch(at, size, false, false, CALLER); }
void __tsan_write_range(Address at, size_t size) { touch(at, size, true, false, CALLER); }
void __tsan_atomic_signal_fence(int order) {}
void __tsan_atomic_thread_fence(int order) { scope->in.task->is_fenced = true; }

// Memory order 0 is `relaxed`.
void offcut_atomic(Address at, size_t size, bool reads, bool writes, int order, Place here) {
  if (scope->phase == RUNNING) before_atomic(at);
  if (reads) touch(at, size, false, true, here);
  if (writes) touch(at, size, true, true, here), after_atomic_write(at, order);
}

#define ATOMIC_UPDATE(bits, name, result)                                                  \
  uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *at, uint##bits##_t value, int order) { \
    offcut_atomic((Address)at, bits / 8, true, true, order, CALLER);                       \
    uint##bits##_t old = *at;                                                              \
    return *at = (result), old;                                                            \
  }
#define ATOMICS_OF(bits, T)                                                                \
  T __tsan_atomic##bits##_load(T *at, int order) {                                         \
    return offcut_atomic((Address)at, bits / 8, true, false, order, CALLER), *at;          \
  }                                                                                        \
  void __tsan_atomic##bits##_store(T *at, T value, int order) {                            \
    offcut_atomic((Address)at, bits / 8, false, true, order, CALLER), *at = value;         \
  }                                                                                        \
  T __tsan_atomic##bits##_compare_exchange_val(T *at, T expected, T value, int order) {    \
    offcut_atomic((Address)at, bits / 8, true, true, order, CALLER);                       \
    T old = *at;                                                                           \
    return *at = old == expected ? value : old, old;                                       \
  }                                                                                        \
  int __tsan_atomic##bits##_compare_exchange_strong(T *at, T *expected, T value, int order) { \
    offcut_atomic((Address)at, bits / 8, true, true, order, CALLER);                       \
    return *at == *expected ? (*at = value, 1) : (*expected = *at, 0);                     \
  }                                                                                        \
  int __tsan_atomic##bits##_compare_exchange_weak(T *, T *, T, int)                        \
      __attribute__((alias("__tsan_atomic" #bits "_compare_exchange_strong")));            \
  ATOMIC_UPDATE(bits, exchange, value) ATOMIC_UPDATE(bits, fetch_add, old + value)         \
  ATOMIC_UPDATE(bits, fetch_sub, old - value) ATOMIC_UPDATE(bits, fetch_and, old & value)  \
  ATOMIC_UPDATE(bits, fetch_or, old | value) ATOMIC_UPDATE(bits, fetch_xor, old ^ value)   \
  ATOMIC_UPDATE(bits, fetch_nand, ~(old & value))
ATOMICS_OF(8, uint8_t) ATOMICS_OF(16, uint16_t) ATOMICS_OF(32, uint32_t) ATOMICS_OF(64, uint64_t)

#define UNDEFINED(name, defect, what) \
  void __ubsan_handle_##name(void) { if (scope->phase != OPENING) report(DEFECT_##defect, what, CALLER, 0, 0); }
#define FATAL(name, what) \
  void __ubsan_handle_##name(void) { die_of(DEFECT_UNDEFINED, what, CALLER, 0); }
UNDEFINED(add_overflow, OVERFLOW, "a signed addition overflows")
UNDEFINED(sub_overflow, OVERFLOW, "a signed subtraction overflows")
UNDEFINED(mul_overflow, OVERFLOW, "a signed multiplication overflows")
UNDEFINED(negate_overflow, OVERFLOW, "a signed negation overflows")
UNDEFINED(out_of_bounds, BOUNDS, "an index is outside its array")
UNDEFINED(divrem_overflow, UNDEFINED, "it divides by zero, or the quotient overflows")
UNDEFINED(shift_out_of_bounds, UNDEFINED, "a shift is too far, or overflows")
UNDEFINED(float_cast_overflow, UNDEFINED, "a real number does not fit the integer that it is converted to")
UNDEFINED(vla_bound_not_positive, UNDEFINED, "an array's length is not positive")
UNDEFINED(load_invalid_value, UNDEFINED, "a bool or an enum has an invalid value")
UNDEFINED(type_mismatch_v1, UNDEFINED, "a pointer is null or misaligned")
UNDEFINED(pointer_overflow, UNDEFINED, "pointer arithmetic overflows, or starts from null")
UNDEFINED(nonnull_arg, UNDEFINED, "it passes a null pointer where none is allowed")
UNDEFINED(nonnull_return_v1, UNDEFINED, "it returns a null pointer where none is allowed")
UNDEFINED(invalid_builtin, UNDEFINED, "a built-in function gets an argument that it does not allow")
UNDEFINED(alignment_assumption, UNDEFINED, "a pointer lacks the alignment that was promised")
FATAL(builtin_unreachable, "it reaches code that was promised to be unreachable")
FATAL(missing_return, "a function ends without returning its value")

// The address sanitizer has its own library, which calls this for each error.
const char *__asan_get_report_description(void) __attribute__((weak));
Address __asan_get_report_pc(void) __attribute__((weak));
void __asan_on_error(void) {
  char what[200];
  snprintf(what, sizeof what, "the address sanitizer reports %s", __asan_get_report_description());
  Address here = __asan_get_report_pc();
  report(DEFECT_BOUNDS, what, holds(statics, here) ? here : 1, 0, 0);
}
