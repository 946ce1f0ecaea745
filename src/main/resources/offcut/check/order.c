// Happens-before. The checker runs one strand of the program at a time, and stamps each access with
// a counter. A strand's clock is the set of earlier stamps that are NOT ordered before it, as a
// list of intervals. In the tenth iteration of a parallel loop, that is one interval with the first
// nine, so any number of iterations, tasks and threads cost no more than a few.

typedef uint32_t Time;
typedef struct {
  Time from, to;
} Interval;

// A longer clock forgets intervals in its middle, which can hide a race but cannot invent one.
enum { MOST_INTERVALS = 24, KEPT_FIRST = 8 };

// A saved clock ends with an interval that has no end. One with no intervals was never saved.
typedef struct {
  int count;
  Interval at[MOST_INTERVALS];
} Clock;

static Time now = 1;
static bool is_now_used;
static Clock running;

// Counts the stretches of the run in which nothing happens but plain accesses of one strand.
static uint64_t stretch = 1;

static Time tick(void) {
  stretch++;
  now += is_now_used;
  is_now_used = false;
  return now;
}

static void append(Clock *clock, Time from, Time to) {
  Interval *all = clock->at;
  if (from >= to) return;
  if (clock->count && all[clock->count - 1].to >= from) {
    all[clock->count - 1].to = to;
    return;
  }
  if (clock->count == MOST_INTERVALS)
    memmove(all + KEPT_FIRST, all + KEPT_FIRST + 1, (--clock->count - KEPT_FIRST) * sizeof *all);
  all[clock->count++] = (Interval){from, to};
}

static void copy_clock(Clock *to, const Clock *from) {
  to->count = from->count;
  for (int i = 0; i < from->count; i++) to->at[i] = from->at[i];
}

static void intersect(Clock *clock, const Clock *other) {
  Clock both;
  both.count = 0;
  for (int i = 0, j = 0; i < clock->count && j < other->count;) {
    Interval a = clock->at[i], b = other->at[j];
    append(&both, a.from > b.from ? a.from : b.from, a.to < b.to ? a.to : b.to);
    a.to < b.to ? i++ : j++;
  }
  copy_clock(clock, &both);
}

static bool is_concurrent(Time time) {
  for (int i = running.count; i-- && running.at[i].to > time;)
    if (running.at[i].from <= time) return true;
  return false;
}

// Keeps the running strand's place, to go on from there later or to start other strands there.
static void save(Clock *into) {
  copy_clock(into, &running);
  append(into, tick(), UINT32_MAX);
}

// Goes on from a saved place. All that has run since is concurrent with what follows.
static void resume(const Clock *saved) {
  copy_clock(&running, saved);
  Interval *last = &running.at[running.count - 1];
  last->to = tick();
  running.count -= last->from >= last->to;
}

// Orders all that the running strand has done before whatever acquires this clock later.
static void release(Clock *into) {
  Clock own;
  save(&own);
  into->count ? intersect(into, &own) : copy_clock(into, &own);
}

static void acquire(const Clock *from) {
  if (from->count) intersect(&running, from);
}

// What strands synchronise by: a lock, an atomic variable, a task dependence or a queue.
typedef struct Sync {
  struct Sync *next;
  long key, space, group, depth;
  void *holder;
  Clock clock;
} Sync;

// The spaces of keys. The dependences among a task's children have two of their own.
enum { LOCKS = -1, ATOMICS = -2, QUEUES = -3, ITERATIONS = -4 };

static Sync *find_sync(long key, long space, bool creates) {
  enum { BUCKETS = 1 << 14 };
  static Sync *buckets[BUCKETS];
  Sync **first = &buckets[((uint64_t)key + space * 31) * 0x9e3779b97f4a7c15u >> 50];
  for (Sync *sync = *first; sync; sync = sync->next)
    if (sync->key == key && sync->space == space) return sync;
  if (!creates) return NULL;
  Sync *sync = __libc_calloc(1, sizeof *sync);
  sync->next = *first, sync->key = key, sync->space = space;
  return *first = sync;
}
