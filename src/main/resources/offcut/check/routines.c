// The entry points of OpenMP's and OpenACC's runtimes. There is one device, number 0. A program
// that calls a routine which is missing here does not link, and so is said not to be checked.

void GOMP_parallel(void (*function)(), void *captures, unsigned threads, unsigned flags) {
  // The compiler may also have written other variables of this frame, which lie below the captures.
  if (holds(scope->captures, (Address)captures)) scope->captures.start = (Address)captures;
  else scope->captures = (Range){0};
  Outlined body;
  body.function = function, body.count = 1, body.arguments[0] = captures;
  run_outlined(&body);
}

void __kmpc_fork_call(void *location, int count, void (*function)(), ...) {
  static int thread;
  Outlined body = {function, count + 2, {&thread, &thread}};
  if (body.count > 32) give_up("one of its regions uses too many variables");
  va_list variables;
  va_start(variables, function);
  for (int i = 0; i < count; i++) body.arguments[i + 2] = va_arg(variables, void *);
  va_end(variables);
  scope->captures = (Range){0};
  run_outlined(&body);
}

// Threads never run at once here, so a reduction is combined with no lock.
void GOMP_atomic_start(void) {}
void GOMP_atomic_end(void) {}
int __kmpc_reduce_nowait(void) { return 1; }
void __kmpc_end_reduce_nowait(void) {}
int __kmpc_global_thread_num(void) { return 0; }

// Fortran's forms of offcut_event. A name from a module may be a constant, which has no address
// until it is passed by reference.
static long last_answer;
void offcut_event_(long code, long site, long a, long b, long c, long d) {
  last_answer = offcut_event(code, site, a, b, c, d);
}
void offcut_name_(long code, long site, Address at, long bytes, long rank, long of_scalars) {
  if (!rank) offcut_event(code, site, at, bytes, bytes > 16 ? -2 : -1, of_scalars);
}
int offcut_answer_(void) { return last_answer != 0; }

static long size_of(const Scope *member) { return member ? member->parent->members : 1; }
static int usual_threads(void) { return threads_asked_for ? threads_asked_for : USUAL_THREADS; }

static double seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static __attribute__((constructor(102))) void read_thread_count(void) {
  threads_asked_for = setting("OMP_NUM_THREADS");
}

// Each defines a routine for C and for Fortran, which passes its arguments by address.
#define QUERY(type, name, value)                              \
  type name(void) { return depends_on_machine(), (value); }   \
  type name##_(void) { return name(); }
#define SETTER(name, action)                                  \
  void name(int value) { action; }                            \
  void name##_(int *value) { name(*value); }
#define OF_A_LOCK(type, name, action)                         \
  type name(void *key) { return action; }                     \
  type name##_(void *key) { return action; }
#define IGNORED(name)                                         \
  void name(void) {}                                          \
  void name##_(void) {}

QUERY(int, omp_get_thread_num, scope->in.thread ? scope->in.thread->index : 0)
QUERY(int, omp_get_num_threads, size_of(scope->in.thread))
QUERY(int, omp_get_team_num, scope->in.team ? scope->in.team->index : 0)
QUERY(int, omp_get_num_teams, size_of(scope->in.team))
QUERY(int, omp_get_max_threads, usual_threads())
QUERY(int, omp_get_num_procs, usual_threads())
QUERY(int, omp_get_thread_limit, MOST_MEMBERS)
QUERY(int, omp_in_parallel, scope->in.thread && scope->in.thread->parent->width > 1)
QUERY(int, omp_get_dynamic, 0)
QUERY(int, omp_get_num_devices, 1)
QUERY(int, omp_get_default_device, 0)
QUERY(int, omp_get_initial_device, 1)
QUERY(int, omp_get_device_num, !scope->in.device)
QUERY(int, omp_is_initial_device, !scope->in.device)
QUERY(int, offcut_is_initial_device, !scope->in.device)
QUERY(double, omp_get_wtime, seconds())
QUERY(double, omp_get_wtick, 1e-9)
SETTER(omp_set_num_threads, threads_asked_for = value)
IGNORED(omp_set_dynamic) IGNORED(omp_set_nested) IGNORED(omp_set_max_active_levels)
IGNORED(omp_set_default_device) IGNORED(omp_set_schedule)
IGNORED(omp_init_lock) IGNORED(omp_destroy_lock) IGNORED(omp_init_nest_lock) IGNORED(omp_destroy_nest_lock)
OF_A_LOCK(void, omp_set_lock, lock((long)key, false, CALLER))
OF_A_LOCK(void, omp_set_nest_lock, lock((long)key, true, CALLER))
OF_A_LOCK(void, omp_unset_lock, unlock((long)key))
OF_A_LOCK(void, omp_unset_nest_lock, unlock((long)key))
OF_A_LOCK(int, omp_test_lock, try_lock((long)key, false) || (yield(), 0))

int omp_target_is_present(Address at, int device) { return !!mapping_overlapping((Range){at, at}); }
void *omp_target_alloc(size_t bytes, int device) { return offcut_allocate(bytes, device == 1); }
void omp_target_free(void *block, int device) { free(block); }

// A device address of mapped data is the host's address here, so a copy is told which side it means.
static int copy_between(Address to, bool to_device, Address from, bool from_device, size_t bytes, Place here) {
  Mapping *target = to_device ? mapping_overlapping((Range){to, to}) : NULL;
  Mapping *source = from_device ? mapping_overlapping((Range){from, from}) : NULL;
  if (!target && !source) return !offcut_copy(to, from, 0, bytes, here);
  if (to != from || !covers(target ? target : source, (Range){to, to + bytes}))
    give_up("it copies to or from the device address of mapped data");
  transfer(target ? target : source, (Range){to, to + bytes}, target, 0);
  return 0;
}

int omp_target_memcpy(Address to, Address from, size_t bytes, size_t to_offset, size_t from_offset,
                      int to_device, int from_device) {
  return copy_between(to + to_offset, !to_device, from + from_offset, !from_device, bytes, CALLER);
}

// OpenACC's routines do what a directive with one clause does.
enum { SYNCHRONOUS = -2, DEFAULT_QUEUE = -1, HOST_TYPE = 2, OTHER_TYPE = 4, NVIDIA_TYPE = 5 };

static Address directive(int kind, int how, Address at, size_t bytes, long awaited, long queue) {
  offcut_event(EVENT_OPEN, 0, kind, TRAIT_OPENACC, 0, 0);
  offcut_event(EVENT_ASYNC, 0, queue, 0, 0, 0);
  offcut_event(kind == KIND_WAIT ? EVENT_WAIT : EVENT_MAP | how << 8, 0, kind == KIND_WAIT ? awaited : at, bytes, 0, 0);
  offcut_event(EVENT_START, 0, 0, 0, 0, 0);
  offcut_event(EVENT_CLOSE, 0, 0, 0, 0, 0);
  return at;
}

#define MOVES(name, kind, how)                                                                       \
  Address name(Address at, size_t n) { return directive(kind, how, at, n, 0, SYNCHRONOUS); }         \
  void name##_async(Address at, size_t n, int queue) { directive(kind, how, at, n, 0, queue); }
MOVES(acc_copyin, KIND_ENTER, HOW_TO) MOVES(acc_pcopyin, KIND_ENTER, HOW_TO)
MOVES(acc_present_or_copyin, KIND_ENTER, HOW_TO) MOVES(acc_create, KIND_ENTER, 0)
MOVES(acc_pcreate, KIND_ENTER, 0) MOVES(acc_present_or_create, KIND_ENTER, 0)
MOVES(acc_copyout, KIND_EXIT, HOW_FROM) MOVES(acc_copyout_finalize, KIND_EXIT, HOW_FROM | HOW_DELETE)
MOVES(acc_delete, KIND_EXIT, 0) MOVES(acc_delete_finalize, KIND_EXIT, HOW_DELETE)
MOVES(acc_update_device, KIND_UPDATE, HOW_TO | HOW_PRESENT) MOVES(acc_update_self, KIND_UPDATE, HOW_FROM | HOW_PRESENT)

void acc_wait_async(int awaited, int queue) { directive(KIND_WAIT, 0, 0, 0, awaited, queue); }
void acc_wait_all_async(int queue) { acc_wait_async(ALL_QUEUES, queue); }
void acc_wait(int awaited) { acc_wait_async(awaited, SYNCHRONOUS); }
void acc_wait_all(void) { acc_wait(ALL_QUEUES); }
int acc_async_test(int awaited) { return acc_wait(awaited), 1; }
int acc_async_test_all(void) { return acc_async_test(ALL_QUEUES); }
void acc_wait_h_(int *awaited) { acc_wait(*awaited); }
void acc_wait_all_h_(void) { acc_wait_all(); }

int acc_is_present(Address at, size_t bytes) {
  return covers(mapping_overlapping((Range){at, at + bytes}), (Range){at, at + bytes});
}
Address acc_deviceptr(Address at) { return acc_is_present(at, 0) ? at : 0; }
Address acc_hostptr(Address at) { return acc_deviceptr(at); }
void acc_attach(Address at) { attach((Range){at, at + sizeof at}); }
void *acc_malloc(size_t bytes) { return offcut_allocate(bytes, false); }
void acc_free(void *block) { free(block); }
void acc_memcpy_to_device(Address to, Address from, size_t n) { copy_between(to, true, from, false, n, CALLER); }
void acc_memcpy_from_device(Address to, Address from, size_t n) { copy_between(to, false, from, true, n, CALLER); }
int acc_on_device(int type) {
  return depends_on_machine(), scope->in.device ? type == OTHER_TYPE || type == NVIDIA_TYPE : type <= HOST_TYPE;
}
int acc_on_device_h_(int *type) { return acc_on_device(*type); }

#define ACC_QUERY(name, value) QUERY(int, name, value) int name##_h_(void) { return name(); }
#define ACC_IGNORED(name) void name(void) {} void name##_h_(void) {}
ACC_QUERY(acc_get_num_devices, 1) ACC_QUERY(acc_get_device_type, NVIDIA_TYPE) ACC_QUERY(acc_get_device_num, 0)
ACC_IGNORED(acc_init) ACC_IGNORED(acc_shutdown) ACC_IGNORED(acc_set_device_num) ACC_IGNORED(acc_set_device_type)
ACC_IGNORED(acc_detach) ACC_IGNORED(acc_detach_finalize)
