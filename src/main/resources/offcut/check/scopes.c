// The constructs that are running, innermost first, and the race check that consults them.

// A variable or an array section that a construct names.
typedef struct {
  int event, how;
  long site;
  Range range;
  Range whole;  // The array that a section is of, if that is known.
  long value;   // A linear variable's step, or what a variable points to.
  char *saved;  // The value to put back.
  Cell cell;    // The state to put back.
  bool is_contested;  // Several iterations have written it, each as its own temporary.
} Item;

// OPENING lasts until the construct's clauses are evaluated, and STARTING until its private
// variables are made. ENDING is when its reductions are combined.
enum Phase { RUNNING, OPENING, STARTING, ENDING };

// What a scope takes over from the one around it.
typedef struct {
  struct Scope *device, *task, *taskgroup;
  struct Scope *team, *thread;  // The members that run it.
  struct Scope *barrier;        // The construct whose barriers wait for its tasks.
  long contention_group;
  bool is_parallel, is_atomic;
} Context;

enum { MOST_CONTESTED = 4 };

typedef struct Scope {
  struct Scope *parent;
  Context in;
  int kind, traits, phase;
  long site, number, width, safe_length, filter, queue, members, index;
  bool is_serial, stays_on_host, has_queue, is_detached, is_skipped, is_independent, is_fenced;
  Range stack;     // The frames of its own, which are private to each iteration or member.
  Range captures;  // Where the compiler has put the addresses of the variables that it shares.
  const struct Outlined *body;
  Time opened, started, iteration_started;
  uint64_t sink, iteration;  // Hashes of the indices of a loop with ordered(n); 0 if unknown.
  long iterations, taken, singles, arrived, generation;
  // In a device region, the last temporaries whose loops have ended and left them no definite value.
  struct { Address at; Interval written; } contested[MOST_CONTESTED];
  unsigned contests;
  Item *items;
  int count, room;
  Clock before, done, tasks, children;
} Scope;

enum { MEMBER = -1 };
static Scope initial = {.in = {.task = &initial, .barrier = &initial}, .kind = MEMBER};
static Scope *scope = &initial, *spare_scopes;
static Range current_stack;
static Address lowest_on_stack;
static long numbered;

static Scope *new_scope(Scope *parent, int kind, int traits, long site) {
  Scope *made = spare_scopes ? spare_scopes : __libc_calloc(1, sizeof *made);
  spare_scopes = made->parent;
  memset(made, 0, __builtin_offsetof(Scope, items));
  made->count = made->before.count = made->done.count = made->tasks.count = made->children.count = 0;
  made->parent = parent, made->in = parent->in, made->number = ++numbered;
  made->kind = kind, made->traits = traits, made->site = site;
  made->opened = made->started = made->iteration_started = tick();
  return made;
}

static void leave_scope(void) {
  Scope *left = scope;
  scope = left->parent;
  left->parent = spare_scopes;
  spare_scopes = left;
}

static Item *add_item(int event, int how, long site, Address start, long bytes) {
  if (scope->count == scope->room)
    scope->items = __libc_realloc(scope->items, (scope->room += 16) * sizeof(Item));
  scope->items[scope->count] = (Item){event, how, site, {start, start + bytes}};
  return &scope->items[scope->count++];
}

#define EACH_ITEM(item, of) for (Item *item = (of)->items; item < (of)->items + (of)->count; item++)

static size_t bytes_of(Range range) {
  return range.end - range.start;
}

// The site of the variable that has, or else points to, this address. 0 if no construct names it.
static long variable_at(Address at) {
  long pointer = 0;
  Address nearest = 0;
  for (Scope *outer = scope; outer; outer = outer->parent)
    EACH_ITEM(item, outer) {
      if (holds(item->range, at)) return item->site;
      bool points_below = item->event == EVENT_VARIABLE && item->value > 0 && item->value <= at;
      if (points_below && item->value > nearest) nearest = item->value, pointer = item->site;
    }
  if (at - nearest > 1 << 26) return 0;
  EACH_KNOWN_CELL(w, nearest, at - nearest) if (w.cell->state & PAST_END) return 0;
  return pointer;
}

// Whether a concurrent access was to another object at the same address. The checker runs all
// iterations with one set of private variables, where a real run has one for each thread.
static bool is_excused(Address at, const Cell *cell, Time earlier, bool reads_its_value) {
  if (holds(thread_locals, at) && !(scope->in.device && scope->in.device->traits & TRAIT_KERNEL))
    return true;
  for (Scope *outer = scope; outer; outer = outer->parent) {
    bool is_own_block = outer->is_independent && cell->born && cell->born >= outer->opened;
    if (earlier < outer->iteration_started && (holds(outer->stack, at) || is_own_block)) return true;
    EACH_ITEM(item, outer) {
      if (!holds(item->range, at)) continue;
      if (item->event == EVENT_IN_REDUCTION) return true;
      bool is_temporary = item->event == EVENT_VARIABLE && item->how & HOW_PRIVATE && !reads_its_value;
      bool is_private = item->event == EVENT_LAST_PRIVATE || item->event == EVENT_LINEAR;
      if (outer->kind == KIND_LOOP && earlier >= outer->started && (is_temporary || is_private)) {
        item->is_contested |= !is_private && earlier < outer->iteration_started;
        return true;
      }
    }
  }
  return false;
}

// After its loop, a lane's temporary holds what any one of the iterations has left.
static void leave_temporaries(void) {
  Scope *device = scope->in.device;
  EACH_ITEM(item, scope)
    if (item->is_contested && device) {
      unsigned slot = device->contests++ % MOST_CONTESTED;
      device->contested[slot].at = item->range.start;
      device->contested[slot].written = (Interval){scope->started, tick()};
    }
}

static inline bool is_left_by_lanes(Address at, Time written) {
  const Scope *device = scope->in.device;
  for (int i = 0; device && device->contests && i < MOST_CONTESTED; i++) {
    Interval loop = device->contested[i].written;
    if (device->contested[i].at == at && written >= loop.from && written < loop.to) return true;
  }
  return false;
}

// The last write of a run that disturbs a race. Only the next access shows what it has stored.
static struct {
  Address at;
  size_t size;
  char before[8];
  bool races;
} last_write;

// Threads that all store the same value race, and do no harm.
static void settle_last_write(void) {
  bool has_changed = memcmp(last_write.before, (void *)last_write.at, last_write.size);
  EACH_KNOWN_CELL(w, last_write.at, last_write.size)
    w.cell->state = has_changed ? w.cell->state | CHANGED : w.cell->state & ~CHANGED;
  if (has_changed && last_write.races) disturb(last_write.at, last_write.size);
  last_write.size = 0;
}

static inline bool conflicts(Address at, const Cell *cell, Access earlier, bool reads_its_value) {
  return is_concurrent(earlier.time) && !is_excused(at, cell, earlier.time, reads_its_value);
}

// The same for an earlier read, where only memory that is used again can be another object.
static inline bool outlasts(Address at, const Cell *cell, Access read) {
  bool is_reused = cell->born || holds(main_stack, at) || holds(thread_stacks, at);
  return is_reused ? conflicts(at, cell, read, false) : is_concurrent(read.time);
}

// Records an access in a cell. Returns whether it is part of the race that this run is to disturb.
// Of two concurrent reads the cell keeps the plain or else the earlier one, which more later accesses can race with.
static inline bool record(Address at, Cell *cell, Access access, bool writes) {
  bool disturbs = false;
  Access write = cell->write, read = cell->read;
  if (!(write.is_atomic && access.is_atomic) && conflicts(at, cell, write, !writes))
    disturbs = report(DEFECT_RACE, writes ? "nothing orders two writes" : "nothing orders a write and a read", access.place, write.place, -at);
  else if (!writes && is_left_by_lanes(at, write.time))
    disturbs = report(DEFECT_RACE, "it reads what one of a loop's independent iterations has left", access.place, write.place, -at);
  if (writes) {
    if (!(read.is_atomic && access.is_atomic) && conflicts(at, cell, read, false))
      disturbs |= report(DEFECT_RACE, "nothing orders a read and a write", access.place, read.place, -at);
    // Another atomic write may still race with the plain one that this follows.
    if (access.is_atomic && !write.is_atomic && write.time > read.time) cell->read = write;
    cell->write = access;
  } else if (read.is_atomic == access.is_atomic ? !outlasts(at, cell, read) : read.is_atomic || !read.time) {
    cell->read = access;
  }
  is_now_used = true;
  if (at >= current_stack.start && at < lowest_on_stack) lowest_on_stack = at;
  return disturbs;
}

static void record_range(Address side, Range range, bool writes, Place place) {
  if (scope->in.is_parallel || running.count)
    EACH_CELL(w, side + range.start, bytes_of(range))
      if (record(w.at - side, w.cell, (Access){now, place}, writes) && !side) disturb(w.at, w.size);
}
