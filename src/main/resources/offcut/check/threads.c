// The threads of a team, as coroutines. Each runs until it ends or must wait, so every run of a
// program has the same interleaving.

enum { STACK_BYTES = 4 << 20, MOST_STACKS = 2048 };

typedef struct Coroutine {
  ucontext_t context, *scheduler;
  Scope *scope;
  Clock clock;
  Range stack;
  const long *awaited;  // It cannot go on while this has the value `seen`.
  long seen;
  Place waits_at;
  bool has_ended;
  void (*body)(void);
} Coroutine;

static Coroutine *coroutine;
static Address spare_stacks[MOST_STACKS];
static int spare_stack_count, stack_count;

static Range take_stack(void) {
  if (!thread_stacks.start) {
    size_t bytes = (size_t)MOST_STACKS * STACK_BYTES;
    void *all = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (all == MAP_FAILED) give_up("it uses too much memory");
    thread_stacks = (Range){(Address)all, (Address)all + bytes};
  }
  if (!spare_stack_count) {
    if (stack_count == MOST_STACKS) give_up("it has too many threads");
    Address start = thread_stacks.start + (size_t)stack_count++ * STACK_BYTES;
    mprotect((void *)(start + PAGE), STACK_BYTES - PAGE, PROT_READ | PROT_WRITE);
    spare_stacks[spare_stack_count++] = start;
  }
  Address start = spare_stacks[--spare_stack_count];
  return (Range){start, start + STACK_BYTES};
}

// Lets the team's other threads run. Only the innermost team on this side of the device takes turns.
static bool yield(void) {
  Coroutine *own = coroutine;
  if (!own || own->scope->in.device != scope->in.device) return false;
  own->scope = scope;
  save(&own->clock);
  swapcontext(&own->context, own->scheduler);
  return true;
}

static void await_change(const long *value, Place here) {
  if (!coroutine || coroutine->scope->in.device != scope->in.device)
    die_of(DEFECT_DEADLOCK, "it waits here for ever", here, 0);
  coroutine->awaited = value, coroutine->seen = *value, coroutine->waits_at = here;
  yield();
}

static void run_coroutine(void) {
  coroutine->body();
  coroutine->has_ended = true;
}

static void switch_to(Coroutine *next, ucontext_t *scheduler) {
  if (!next->stack.start) {
    next->stack = next->scope->stack = take_stack();
    getcontext(&next->context);
    next->context.uc_stack = (stack_t){.ss_sp = (void *)next->stack.start, .ss_size = STACK_BYTES};
    next->context.uc_link = next->scheduler = scheduler;
    makecontext(&next->context, run_coroutine, 0);
    next->scope->iteration_started = tick();
  }
  coroutine = next, scope = next->scope;
  current_stack = next->stack, lowest_on_stack = next->stack.end;
  next->awaited = NULL;
  resume(&next->clock);
  swapcontext(scheduler, &next->context);
  if (next->has_ended) spare_stacks[spare_stack_count++] = next->stack.start;
}

static Scope *new_member(Scope *team, long index) {
  Scope *member = new_scope(team, MEMBER, team->traits, team->site);
  member->index = index, member->in.task = member, member->in.barrier = team;
  member->in.is_parallel |= team->members > 1;
  if (team->kind == KIND_TEAMS) {
    member->in.team = member, member->in.thread = NULL, member->in.barrier = member;
    member->in.contention_group = member->number;
  } else {
    member->in.thread = member;
  }
  return member;
}

// Runs `body` in each thread of the innermost scope. `on_turn` is told whose turn it is.
static void run_threads(void (*body)(void), void (*on_turn)(long)) {
  Scope *team = scope;
  Coroutine *outer = coroutine, *all = __libc_malloc(team->members * sizeof *all);
  Range outer_stack = current_stack;
  Address outer_lowest = lowest_on_stack;
  long count = team->members;
  ucontext_t scheduler;
  for (long i = 0; i < count; i++) {
    all[i].scope = new_member(team, i), all[i].body = body;
    all[i].stack.start = 0, all[i].awaited = NULL, all[i].has_ended = false;
    save(&all[i].clock);
  }
  for (long left = count; left;) {
    Coroutine *blocked = NULL;
    bool has_run = false;
    for (long i = 0; i < count; i++) {
      if (all[i].has_ended) continue;
      if (all[i].awaited && *all[i].awaited == all[i].seen) {
        blocked = &all[i];
        continue;
      }
      if (on_turn) on_turn(i);
      switch_to(&all[i], &scheduler);
      has_run = true, left -= all[i].has_ended;
    }
    if (!has_run)
      die_of(DEFECT_DEADLOCK, "threads wait here for others that never come", blocked->waits_at, 0);
  }
  __libc_free(all);
  coroutine = outer, scope = team, current_stack = outer_stack, lowest_on_stack = outer_lowest;
}

// Lets the waiting threads go on once all have come. `done` then holds what they all have done.
static void open_barrier(Scope *team) {
  if (team->arrived < team->members || !team->arrived) return;
  team->arrived = 0, team->generation++;
  copy_clock(&team->children, &team->done);
  team->done.count = 0;
}

static void barrier(Place here) {
  Scope *team = scope->in.thread ? scope->in.thread->parent : NULL;
  if (team && team->members > 1) {
    long generation = team->generation;
    release(&team->done);
    team->arrived++;
    open_barrier(team);
    if (team->generation == generation) await_change(&team->generation, here);
    acquire(&team->children);
  }
  acquire(&scope->in.barrier->tasks);
}

// A lock or a critical construct excludes only the threads of one contention group, so it does not
// order two teams.
static bool try_lock(long key, bool nests) {
  Sync *lock = find_sync(key, LOCKS, true);
  if (lock->group != scope->in.contention_group)
    lock->group = scope->in.contention_group, lock->clock.count = lock->depth = 0;
  if (lock->depth && !(nests && lock->holder == scope->in.task)) return false;
  lock->depth++, lock->holder = scope->in.task;
  acquire(&lock->clock);
  return true;
}

static void lock(long key, bool nests, Place here) {
  while (!try_lock(key, nests)) await_change(&find_sync(key, LOCKS, true)->depth, here);
}

static void unlock(long key) {
  Sync *lock = find_sync(key, LOCKS, true);
  lock->depth -= lock->depth > 0;
  release(&lock->clock);
}

// An atomic access orders other accesses only after a fence, or with a memory order of its own.
// A thread that reads one again and again may be waiting for another.
static void before_atomic(Address at) {
  static unsigned accesses;
  if (!(++accesses % 1024) && scope->kind != KIND_ATOMIC) yield();
  Sync *sync = find_sync(at, ATOMICS, false);
  if (sync) acquire(&sync->clock);
}

static void after_atomic_write(Address at, bool is_ordered) {
  if (is_ordered || scope->in.task->is_fenced) release(&find_sync(at, ATOMICS, true)->clock);
}
