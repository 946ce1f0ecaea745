// Runs the kernels of CUDA and HIP, for kernels.h. The blocks of a grid are concurrent iterations,
// and the threads of a block a team. `__shared__` variables are thread-local ones, which the one
// real thread has only once.

typedef struct { unsigned x, y, z; } Index;
Index threadIdx, blockIdx, blockDim, gridDim;

enum { MOST_LANES = 64, MOST_THREADS = 1024 };
_Alignas(128) char offcut_dynamic_shared[256 << 10];

static struct {
  void (*body)(void *);
  void *arguments;
  int lanes;
} kernel;

// A warp's threads meet in groups, each of which is known by its lowest lane.
typedef struct {
  long generation;
  uint64_t arrived;
  Clock arriving, left;
} Meeting;
static Meeting meetings[MOST_THREADS];
static uint64_t offered[2][MOST_THREADS], ended_lanes[MOST_THREADS / 32], awaited_lanes[MOST_THREADS];

static Index index_in(Index size, long n) {
  return (Index){n % size.x, n / size.x % size.y, n / size.x / size.y};
}

static void set_thread_index(long index) {
  threadIdx = index_in(blockDim, index);
}

static void open_meeting(long first) {
  Meeting *meeting = &meetings[first];
  if (!meeting->arrived || awaited_lanes[first] & ~(meeting->arrived | ended_lanes[first / kernel.lanes])) return;
  meeting->generation++, meeting->arrived = 0;
  copy_clock(&meeting->left, &meeting->arriving);
  meeting->arriving.count = 0;
}

// A thread that has ended is not waited for.
static void run_kernel_thread(void) {
  Scope *block = scope->parent;
  long index = scope->index, warp = index / kernel.lanes;
  soil_stack();
  kernel.body(kernel.arguments);
  if (last_write.size) settle_last_write();
  release(&block->tasks);
  block->members--;
  open_barrier(block);
  ended_lanes[warp] |= 1ull << index % kernel.lanes;
  for (int lane = 0; lane < kernel.lanes; lane++) open_meeting(warp * kernel.lanes + lane);
  leave_scope();
}

static void clear_shared(Address start, size_t bytes) {
  soil((void *)start, bytes);
  EACH_CELL(w, start, bytes) *w.cell = (Cell){.state = ON_BOTH};
}

static void run_block(long threads, size_t shared_bytes) {
  clear_shared(thread_locals.start, bytes_of(thread_locals));
  clear_shared((Address)offcut_dynamic_shared, (shared_bytes + 3) & ~3ul);
  EACH_CELL(w, (Address)offcut_dynamic_shared + ((shared_bytes + 3) & ~3ul), 8) w.cell->state = PAST_END;
  for (long warp = 0; warp * kernel.lanes < threads; warp++)
    ended_lanes[warp] = threads - warp * kernel.lanes >= 64 ? 0 : ~0ull << (threads - warp * kernel.lanes);
  scope = new_scope(scope, KIND_THREADS, 0, 0);
  scope->members = scope->width = threads;
  save(&scope->before);
  run_threads(run_kernel_thread, set_thread_index);
  resume(&scope->before);
  acquire(&scope->tasks);
  leave_scope();
}

// Runs a grid in the open scope. Returns whether a GPU would accept its shape.
bool offcut_launch(Index grid, Index block, size_t shared_bytes, int lanes, void (*body)(void *),
                   void *arguments, size_t bytes, Place here) {
  long threads = (long)block.x * block.y * block.z, blocks = (long)grid.x * grid.y * grid.z;
  if (!threads || threads > MOST_THREADS || !blocks || grid.y > 65535 || grid.z > 65535 ||
      shared_bytes > sizeof offcut_dynamic_shared - 16) {
    report(DEFECT_CLAUSE_VALUE, "no GPU accepts a launch of this shape", here, 0, 0);
    return false;
  }
  if (scope->in.device) give_up("it launches a kernel from a kernel");
  kernel.body = body, kernel.arguments = arguments, kernel.lanes = lanes;
  gridDim = grid, blockDim = block;
  scope->captures = (Range){(Address)arguments, (Address)arguments + bytes};
  enter_device();
  round_as_asked(true);
  scope = new_scope(scope, KIND_LOOP, 0, 0);
  scope->members = 1, scope->is_independent = scope->in.is_parallel = true;
  for (long i = 0; i < blocks; i++) {
    next_iteration();
    blockIdx = index_in(grid, i);
    run_block(threads, shared_bytes);
  }
  acquire(&scope->done);
  leave_scope();
  leave_device();
  forget_accesses((Address)arguments, bytes);
  return true;
}

// __syncthreads, which also counts the threads that pass a true value.
int offcut_block_barrier(int value, Place here) {
  static int counts[3];
  long generation = scope->in.thread->parent->generation;
  counts[generation % 3] += !!value, counts[(generation + 1) % 3] = 0;
  barrier(here);
  int count = counts[generation % 3];
  if (scope->in.thread->parent->members == 1) counts[generation % 3] = 0;
  return count;
}

int offcut_lane(void) {
  return scope->in.thread->index % kernel.lanes;
}

// Waits for the lanes of a mask, and returns the values that all of them have offered.
const uint64_t *offcut_exchange(uint64_t *mask, uint64_t value, Place here) {
  long index = scope->in.thread->index, warp = index / kernel.lanes;
  *mask = (*mask | 1ull << offcut_lane()) & (kernel.lanes < 64 ? 0xffffffff : ~0ull);
  long first = warp * kernel.lanes + __builtin_ctzll(*mask), generation = meetings[first].generation;
  uint64_t *values = offered[generation & 1];
  values[index] = value;
  awaited_lanes[first] = *mask;
  meetings[first].arrived |= 1ull << offcut_lane();
  release(&meetings[first].arriving);
  open_meeting(first);
  if (meetings[first].generation == generation) await_change(&meetings[first].generation, here);
  acquire(&meetings[first].left);
  return values + warp * kernel.lanes;
}

void offcut_fence(void) {
  scope->in.task->is_fenced = true;
}

void offcut_misuse(const char *what, Place here) {
  report(DEFECT_ABSENT, what, here, 0, 0);
}

void offcut_unportable(void) {
  depends_on_machine();
}
