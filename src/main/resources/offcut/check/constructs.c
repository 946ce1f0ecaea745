// Runs OpenMP's and OpenACC's constructs. Lowering.java has turned each into calls of offcut_event,
// around a bare `parallel` construct. That has the compiler outline the body and make the private
// variables, and it calls `run_outlined` here in place of a real runtime.

enum { USUAL_TEAMS = 3, USUAL_THREADS = 4, MOST_MEMBERS = 256, MOST_SOURCES = 2048, ALL_QUEUES = -99 };
static long threads_asked_for;

typedef struct Outlined {
  void (*function)();
  int count;
  void *arguments[32];
} Outlined;

static __attribute__((noinline)) void soil_stack(void) {
  char frames[768];
  soil(frames, sizeof frames);
  __asm__ volatile("" : : "r"(frames) : "memory");
}

static __attribute__((noinline)) void call(const Outlined *body) {
  void *const *a = body->arguments;
  scope->phase = STARTING;
  soil_stack();
  if (body->count <= 6)
    body->function(a[0], a[1], a[2], a[3], a[4], a[5]);
  else
    body->function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12],
                   a[13], a[14], a[15], a[16], a[17], a[18], a[19], a[20], a[21], a[22], a[23], a[24],
                   a[25], a[26], a[27], a[28], a[29], a[30], a[31]);
  scope->phase = RUNNING;
}

static Sync *dependence(const Item *item, bool of_writers) {
  return find_sync(item->range.start, 2 * scope->parent->in.task->number + of_writers, true);
}

// Starts the work of a task or an asynchronous operation, after what it depends on.
static void begin_work(void) {
  scope->is_detached = scope->has_queue || (scope->traits & TRAIT_DEFERRED && !scope->is_serial);
  if (scope->is_detached) save(&scope->before), scope->in.is_parallel = true;
  if (scope->has_queue) acquire(&find_sync(scope->queue, QUEUES, true)->clock);
  EACH_ITEM(item, scope) {
    if (item->event == EVENT_WAIT) acquire(&find_sync(item->value, QUEUES, true)->clock);
    if (item->event == EVENT_DEPEND) acquire(&dependence(item, true)->clock);
    if (item->event == EVENT_DEPEND && item->how & HOW_FROM) acquire(&dependence(item, false)->clock);
  }
}

// The checker runs such work at once. Its creator then goes on as if it had not.
static void end_work(void) {
  if (!scope->is_detached) return;
  Context *creator = &scope->parent->in;
  if (scope->has_queue) {
    release(&find_sync(scope->queue, QUEUES, true)->clock);
    release(&find_sync(ALL_QUEUES, QUEUES, true)->clock);
  } else {
    EACH_ITEM(item, scope)
      if (item->event == EVENT_DEPEND) release(&dependence(item, item->how & HOW_FROM)->clock);
    release(&creator->task->children);
    release(&creator->barrier->tasks);
    if (creator->taskgroup) release(&creator->taskgroup->tasks);
  }
  resume(&scope->before);
  scope->is_detached = false, scope->in.is_parallel = creator->is_parallel;
}

static bool is_mapped_item(const Item *item) {
  return (item->event == EVENT_MAP || item->event == EVENT_VARIABLE) && !(item->how & HOW_PRIVATE);
}

// OpenMP has one reference count, and OpenACC one for constructs and one for `enter data`.
static bool counts_apart(void) {
  return scope->traits & TRAIT_OPENACC && scope->kind != KIND_ENTER && scope->kind != KIND_EXIT;
}

static void move_data(bool is_entry) {
  if (scope->stays_on_host || scope->traits & TRAIT_SHARED_MEMORY || scope->parent->in.device) return;
  has_two_sides |= scope->in.is_parallel || running.count;
  EACH_ITEM(item, scope) {
    if (!is_mapped_item(item)) continue;
    if (is_entry) clamp_section(item);
    if (scope->kind == KIND_UPDATE) update_item(item);
    else if (is_entry && scope->kind != KIND_EXIT) enter_item(item, counts_apart());
    else exit_item(item, counts_apart(), !is_entry);
  }
  EACH_ITEM(item, scope) if (is_entry && item->event == EVENT_ATTACH) attach(item->range);
}

static void round_as_asked(bool is_inside) {
  if (run.rounding) fesetround(is_inside ? run.rounding > 0 ? FE_UPWARD : FE_DOWNWARD : FE_TONEAREST);
}

static void enter_device(void) {
  scope->in.task = scope->in.barrier = scope;
  scope->in.team = scope->in.thread = scope->in.taskgroup = NULL;
  scope->in.contention_group = scope->number;
  if (scope->stays_on_host || scope->in.device) return;
  scope->in.device = scope;
  EACH_ITEM(item, scope) {
    if ((item->event != EVENT_MAP && item->event != EVENT_VARIABLE) || !item->range.start) continue;
    if (item->event == EVENT_VARIABLE && item->value > 0 && item->how & HOW_PRIVATE) {
      Mapping *pointee = mapping_overlapping((Range){item->value, item->value});
      swap_in(pointee);
      item->how |= pointee ? 0 : HOW_DANGLES;
    }
    item->how & HOW_PRIVATE ? begin_private(item) : swap_in(mapping_overlapping(item->range));
  }
}

static void leave_device(void) {
  acquire(&scope->tasks);
  if (scope->in.device != scope) return;
  for (Item *item = scope->items + scope->count; item-- > scope->items;)
    if (item->saved) end_private(item);
  while (swapped_count) exchange_copies(&mappings[swapped[--swapped_count]]);
  scope->in.device = NULL;
}

// A team that only shares out one loop gets a single member, whose iterations are all concurrent.
static void size_team(void) {
  long usual = scope->kind == KIND_TEAMS ? USUAL_TEAMS : USUAL_THREADS;
  long asked = scope->kind == KIND_THREADS && !scope->in.device ? threads_asked_for : 0;
  bool is_nested = scope->kind == KIND_THREADS && scope->in.thread && scope->in.thread->parent->width > 1;
  bool is_chosen = scope->width || asked || scope->is_serial || is_nested;
  scope->width = scope->is_serial || is_nested ? 1 : scope->width ? scope->width : asked ? asked : usual;
  scope->traits &= run.spreads ? ~TRAIT_ONE_LOOP : ~0;
  scope->members = scope->traits & TRAIT_ONE_LOOP || run.is_serial ? 1 : scope->width;
  if (scope->kind == KIND_THREADS && scope->members > 1 && bytes_of(thread_locals))
    give_up("its threads have threadprivate data");
  scope->members = scope->members > MOST_MEMBERS ? MOST_MEMBERS : scope->members;
  if (!(scope->traits & TRAIT_ONE_LOOP) && (!is_chosen || scope->members != scope->width))
    depends_on_machine();
}

static void share_among(Scope *member) {
  if (!member) return;
  Scope *team = member->parent;
  scope->index = scope->index * team->members + member->index;
  scope->members *= team->members;
  if (team->traits & TRAIT_ONE_LOOP) {
    scope->is_independent |= team->width > 1;
    scope->traits |= team->kind == KIND_TEAMS && team->width > 1 ? TRAIT_TEAM_EACH : 0;
    scope->stack.end = member->stack.end > scope->stack.end ? member->stack.end : scope->stack.end;
    scope->opened = team->opened < scope->opened ? team->opened : scope->opened;
  }
}

static void plan_loop(void) {
  if (scope->traits & TRAIT_BINDS) scope->traits |= scope->in.thread ? TRAIT_THREADS : TRAIT_TEAMS;
  bool is_ignored = scope->traits & TRAIT_OPENACC && !scope->in.device;
  scope->members = 1;
  scope->is_independent = scope->traits & TRAIT_LANES && !scope->is_serial;
  if (scope->traits & TRAIT_TEAMS) share_among(scope->in.team);
  if (scope->traits & TRAIT_THREADS) share_among(scope->in.thread);
  scope->is_independent &= !is_ignored && !run.is_serial;
  scope->in.is_parallel |= scope->is_independent;
  if (scope->traits & TRAIT_IN_ORDER) scope->is_skipped = scope->index, scope->members = 1;
}

// The member that runs an iteration. By the sum of its digits, no distance between two iterations
// always leads to the same member, as one of the team's size would in turns.
static long owner_of(long iteration, long members) {
  long sum = 0;
  for (; members > 1 && iteration; iteration /= members) sum += iteration % members;
  return sum % members;
}

// Which thread has set a lastprivate variable before is up to the schedule, so each iteration starts
// without a value. Only under `conditional` does an earlier one's count once the loop has ended.
static void unset_last_values(bool has_ended) {
  EACH_ITEM(item, scope) {
    void *at = (void *)item->range.start;
    size_t size = bytes_of(item->range);
    if (item->event != EVENT_VARIABLE || !(item->how & HOW_UNSET) || (size != 4 && size != 8)) continue;
    if (!(item->how & HOW_KEEPS_LAST)) {
      if (!has_ended) soil(at, size);
      continue;
    }
    if (!is_soiled(item->range.start, size) || !item->whole.end) memcpy(&item->whole.start, at, size);
    item->whole.end = true;
    has_ended ? memcpy(at, &item->whole.start, size) : memset(at, 0xfe, size);
  }
}

// An iteration must leave each linear variable one step further, since a compiler computes it so.
static void check_linear(long iterations) {
  EACH_ITEM(item, scope) {
    long expected = (long)item->whole.start + iterations * item->value;
    if (item->event == EVENT_LINEAR && memcmp((void *)item->range.start, &expected, bytes_of(item->range)))
      report(DEFECT_CLAUSE_VALUE, "an iteration does not advance a linear variable by its step", SITE | item->site, 0, item->site);
  }
}

static Scope *enclosing_loop(void) {
  Scope *loop = scope;
  while (loop->parent && loop->kind != KIND_LOOP) loop = loop->parent;
  return loop;
}

static uint64_t with_index(uint64_t hash, long index) {
  return (hash + index + 1) * 0x9e3779b97f4a7c15u + 1;
}

// Every sink waits for the sources of unknown iterations, which can hide a race but never invent
// one. A clock for each iteration takes much memory, so the later ones count as unknown too.
static void post_source(Scope *loop) {
  static long clocks;
  uint64_t iteration = loop->iteration && clocks++ < MOST_SOURCES ? loop->iteration : 0;
  release(&find_sync(iteration ? iteration + loop->number : 0, ITERATIONS, true)->clock);
  loop->iteration = 0;
}

static void await_sink(Scope *loop) {
  Sync *source = find_sync(scope->sink + loop->number, ITERATIONS, false);
  if (source) acquire(&source->clock);
  acquire(&find_sync(0, ITERATIONS, true)->clock);
  loop->iteration = scope->iteration;
  scope->sink = scope->iteration = 0;
}

static bool next_iteration(void) {
  if (scope->iteration) post_source(scope);
  long iteration = scope->iterations++;
  if (owner_of(iteration, scope->members) != scope->index) return false;
  unset_last_values(false);
  check_linear(iteration);
  EACH_ITEM(item, scope)
    if (item->event == EVENT_LINEAR) {
      long value = (long)item->whole.start + iteration * item->value;
      memcpy((void *)item->range.start, &value, bytes_of(item->range));
    }
  if (!scope->is_independent) return true;
  if (!scope->taken || (scope->safe_length && !(scope->taken % scope->safe_length))) {
    acquire(&scope->done);
    save(&scope->before);
  }
  scope->taken++;
  release(&scope->done);
  resume(&scope->before);
  scope->iteration_started = now;
  if (scope->traits & TRAIT_TEAM_EACH) scope->in.contention_group = ++numbered;
  return true;
}

static void run_loop(const Outlined *body) {
  // Lanes have partial results of their own too, which shows a misused reduction variable.
  bool splits = run.spreads && scope->traits & TRAIT_REDUCES && scope->members == 1 &&
                scope->is_independent && !(scope->traits & TRAIT_IN_ORDER) && !scope->safe_length;
  scope->members += splits;
  call(body);
  if (!splits) return;
  scope->index = 1, scope->iterations = scope->taken = 0;
  call(body);
}

static void run_member(const Outlined *body) {
  Scope *team = scope->parent;
  if (team->traits & TRAIT_OPENACC && scope->in.device == team->parent)
    EACH_ITEM(item, team->parent) if (item->saved) reset_private(item);
  call(body);
  acquire(&scope->tasks);
  release(&team->tasks);
  leave_scope();
}

static void run_thread(void) {
  run_member(scope->parent->body);
}

static void run_team(const Outlined *body) {
  Scope *team = scope;
  save(&team->before);
  if (team->kind == KIND_THREADS && team->members > 1) {
    team->body = body;
    run_threads(run_thread, NULL);
  } else {
    for (long i = 0; i < team->members; i++) {
      resume(&team->before);
      scope = new_member(team, i);
      scope->stack = team->stack;
      run_member(body);
    }
  }
  resume(&team->before);
  acquire(&team->tasks);
}

static __attribute__((noinline)) void run_outlined(const Outlined *body) {
  if (scope->phase != STARTING) give_up("it has a directive in an include file or a library");
  Address top = (Address)__builtin_frame_address(0);
  scope->stack = (Range){current_stack.start, scope->stack.end > top ? scope->stack.end : top};
  if (scope->kind == KIND_TEAMS || scope->kind == KIND_THREADS) run_team(body);
  else if (scope->kind == KIND_LOOP) run_loop(body);
  else call(body);
  // The creator of a task will use these frames again, and is not ordered after the task.
  if ((scope->kind == KIND_TASK || scope->kind == KIND_DEVICE) && lowest_on_stack < top) {
    forget_accesses(lowest_on_stack, top - lowest_on_stack);
    lowest_on_stack = top;
  }
  if (scope->kind != KIND_TEAMS && scope->kind != KIND_THREADS)
    forget_accesses(scope->captures.start, bytes_of(scope->captures));
  scope->phase = OPENING;
}

static bool has_task_reduction(const Item *wanted) {
  for (Scope *outer = scope; outer; outer = outer->parent)
    EACH_ITEM(item, outer)
      if (item->event == EVENT_TASK_REDUCTION && holds(item->range, wanted->range.start)) return true;
  return false;
}

// Returns whether this thread runs the construct's body.
static bool start(void) {
  Scope *thread = scope->in.thread;
  int kind = scope->kind;
  scope->phase = scope->traits & TRAIT_OUTLINED ? STARTING : RUNNING;
  scope->started = scope->iteration_started = tick();
  EACH_ITEM(item, scope)
    if (item->event == EVENT_IN_REDUCTION && !has_task_reduction(item))
      report(DEFECT_REDUCTION, "no enclosing construct has a reduction for this task to join", SITE | item->site, 0, item->site);
  if (kind == KIND_TEAMS || kind == KIND_THREADS) size_team();
  if (kind == KIND_LOOP) plan_loop();
  if (kind == KIND_DEVICE || kind == KIND_DATA || kind == KIND_ENTER || kind == KIND_EXIT ||
      kind == KIND_UPDATE || kind == KIND_WAIT) {
    begin_work();
    move_data(true);
    if (kind == KIND_DATA) end_work();
  }
  if (kind == KIND_TASKGROUP) scope->in.taskgroup = scope;
  if (kind == KIND_CRITICAL) lock(-scope->filter, false, SITE | scope->site);
  if (kind == KIND_ORDERED) acquire(&find_sync(0, ATOMICS, true)->clock);
  if (kind == KIND_BARRIER) barrier(SITE | scope->site);
  if (kind == KIND_TASKWAIT) acquire(&scope->in.task->children);
  if (kind == KIND_FLUSH) scope->in.task->is_fenced = true;
  if (kind == KIND_FLUSH || (kind == KIND_ATOMIC && !(numbered % 1024))) yield();
  if (kind == KIND_ATOMIC) scope->in.is_atomic = true;
  if (kind == KIND_MASKED) scope->is_skipped = (thread ? thread->index : 0) != scope->filter;
  if (kind == KIND_SINGLE && thread) {
    scope->is_skipped = ++thread->singles <= thread->parent->singles;
    thread->parent->singles += !scope->is_skipped;
  }
  return !scope->is_skipped;
}

static void begin_body(void) {
  scope->phase = RUNNING, scope->in.is_atomic = false;
  if (scope->kind == KIND_TASK) begin_work(), scope->in.task = scope;
  if (scope->kind == KIND_DEVICE) enter_device();
  if (scope->kind == KIND_DEVICE || scope->parent->kind == KIND_THREADS) round_as_asked(true);
}

static void end_body(void) {
  if (scope->kind == KIND_TASK) end_work();
  if (scope->kind == KIND_DEVICE) leave_device();
  if (scope->kind == KIND_LOOP) unset_last_values(true), check_linear(scope->iterations), acquire(&scope->done);
  scope->phase = scope->kind == KIND_TASK || scope->kind == KIND_DEVICE ? OPENING : ENDING;
  // The members of a team combine their parts of a reduction without racing.
  Scope *team = scope->kind == MEMBER ? scope->parent : scope;
  scope->in.is_atomic = team->members > 1 || team->kind == KIND_MASKED || team->traits & (TRAIT_TEAMS | TRAIT_THREADS);
}

static void close_construct(void) {
  if (scope->kind == KIND_LOOP) leave_temporaries();
  int kind = scope->kind;
  if (kind == KIND_DATA) begin_work();
  if (kind == KIND_DATA || kind == KIND_DEVICE) move_data(false);
  if (kind != KIND_TASK) end_work();
  if (kind == KIND_CRITICAL) unlock(-scope->filter);
  if (kind == KIND_ORDERED) release(&find_sync(0, ATOMICS, true)->clock);
  if (kind == KIND_TASKGROUP) acquire(&scope->tasks);
  EACH_ITEM(item, scope)
    if (item->event == EVENT_TASK_REDUCTION && kind == KIND_TASKGROUP)
      record_range(0, item->range, true, SITE | item->site);
  if (scope->traits & TRAIT_BARRIER && (!(scope->traits & TRAIT_BINDS) || scope->in.thread))
    barrier(SITE | scope->site);
  if (kind == KIND_DEVICE || kind == KIND_THREADS)
    round_as_asked(scope->parent->in.device || scope->parent->in.thread);
  leave_scope();
}

// How a construct treats a variable that it names in no clause. `pointee` is -1 for a scalar, -2
// for a struct, and the variable's own address for an array.
static void add_variable(long site, Address at, long bytes, long pointee, int of_aggregates, int of_scalars) {
  if (!at) return;
  bool is_aggregate = pointee == -2 || pointee == at;
  int how = is_aggregate ? of_aggregates : pointee >= 0 && scope->kind == KIND_DEVICE ? HOW_PRIVATE : of_scalars;
  Mapping *mapping = scope->kind == KIND_DEVICE ? mapping_overlapping((Range){at, at + bytes}) : NULL;
  if (mapping && mapping->structured >= 1 << 30) how = HOW_TO | HOW_FROM;
  if (!is_aggregate && pointee > 0 && of_scalars & HOW_UNTRANSLATED && !scope->stays_on_host &&
      mapping_overlapping((Range){pointee, pointee}))
    report(DEFECT_ABSENT, "no data clause names this pointer, so the device gets the host's address", SITE | site, 0, site);
  add_item(EVENT_VARIABLE, how, site, at, bytes)->value = pointee;
}

long offcut_event(long code, long site, long a, long b, long c, long d) {
  int event = code & 0xff, how = code >> 8;
  initialise();
  stretch++;
  if (last_write.size) settle_last_write();
  switch (event) {
  case EVENT_NEXT: return spend(), next_iteration();
  case EVENT_OPEN: spend(), scope = new_scope(scope, a, b, site), scope->phase = OPENING; break;
  case EVENT_START: return start();
  case EVENT_BEGIN: begin_body(); break;
  case EVENT_END: end_body(); break;
  case EVENT_CLOSE: close_construct(); break;
  case EVENT_WIDTH: case EVENT_POSITIVE: case EVENT_SAFE_LENGTH:
    if (a <= 0) report(DEFECT_CLAUSE_VALUE, "its value must be positive", SITE | site, 0, site);
    if (event == EVENT_WIDTH) scope->width = a > 0 ? a : 1;
    if (event == EVENT_SAFE_LENGTH) scope->safe_length = a > 0 ? a : 1;
    break;
  case EVENT_SERIAL: scope->is_serial = true; break;
  case EVENT_ON_HOST: scope->stays_on_host = true; break;
  case EVENT_DEVICE_NUMBER: scope->stays_on_host |= a == 1 || a == -1; break;
  case EVENT_FILTER: scope->filter = a; break;
  case EVENT_ASYNC: scope->has_queue = a != -2, scope->queue = a; break;
  case EVENT_WAIT: add_item(event, 0, site, 0, 0)->value = a; break;
  case EVENT_SINK_INDEX:
    scope->sink = with_index(scope->sink, a), scope->iteration = with_index(scope->iteration, b);
    break;
  case EVENT_SINK: await_sink(enclosing_loop()); break;
  case EVENT_SOURCE: post_source(enclosing_loop()); break;
  case EVENT_VARIABLE: add_variable(site, a, b, c, how, d); break;
  case EVENT_RESIDENT: make_resident((Range){a, a + b}, site); break;
  case EVENT_UNSUPPORTED: give_up("it maps a section that is not contiguous");
  case EVENT_LINEAR: {
    Item *item = add_item(event, how, site, a, b);
    item->value = c;
    memcpy(&item->whole.start, (void *)a, b);
    break;
  }
  default: add_item(event, how, site, a, b)->whole = (Range){c, c + d};
  }
  return 0;
}
