// Shadow memory: what is known of each of the program's bytes. A page starts as one cell, and is
// split only as finely as it is accessed, so mapping a large array costs little until it is used.

typedef struct {
  Time time;
  Place place : 31, is_atomic : 1;
} Access;

enum State {
  PAST_END = 1,       // It follows a block of the heap.
  DEVICE_ONLY = 2,    // It was allocated on the device, or is private to a region there.
  ON_BOTH = 4,        // It is managed or pinned memory.
  HOST_STALE = 8,     // The device has written a value that the host lacks.
  DEVICE_STALE = 16,  // The reverse.
  DEVICE_UNSET = 32,  // Nothing has given the device's copy a value.
  HOST_UNSET = 64,    // Such a copy has overwritten the host's.
  CHANGED = 128,      // The last write changed the value. Kept only in a run that disturbs a race.
  OVERWRITTEN = 256   // A stale copy has replaced the newest value.
};

typedef struct {
  Access write, read;
  Time born;  // When it was allocated, if that was in a parallel construct.
  uint32_t mapping : 23, state : 9;
} Cell;

enum { PAGE_SHIFT = 12, PAGE = 1 << PAGE_SHIFT };

typedef struct Page {
  struct Page *next;
  Address number;
  int shift;  // Each cell stands for 1 << shift bytes.
  Cell *cells;
} Page;

// Added to an address, this gives the cells of the accesses to its copy on the device.
#define DEVICE_SIDE ((Address)1 << 60)

static Cell *new_cells(size_t count) {
  static size_t total;
  if ((total += count * sizeof(Cell)) >> 31) give_up("it uses too much memory");
  return __libc_calloc(count, sizeof(Cell));
}

static inline Page *page_of(Address at, bool creates) {
  enum { BUCKETS = 1 << 18 };
  static Page *buckets[BUCKETS];
  Address number = at >> PAGE_SHIFT;
  Page **first = &buckets[(number ^ number >> 31) % BUCKETS];
  for (Page *page = *first; page; page = page->next)
    if (page->number == number) return page;
  if (!creates) return NULL;
  Page *page = __libc_malloc(sizeof *page);
  *page = (Page){*first, number, PAGE_SHIFT, new_cells(1)};
  return *first = page;
}

static void split(Page *page, int shift) {
  Cell *finer = new_cells(PAGE >> shift);
  for (int i = 0; i < PAGE >> shift; i++) finer[i] = page->cells[i >> (page->shift - shift)];
  __libc_free(page->cells);
  page->cells = finer, page->shift = shift;
}

// A walk over the cells of a range. `cell` stands for the `size` bytes from `at` on.
typedef struct {
  Address at, end;
  size_t size;
  Cell *cell;
} Walk;

static inline bool advance(Walk *walk, bool creates) {
  for (walk->at += walk->size; walk->at < walk->end; walk->at = (walk->at | (PAGE - 1)) + 1) {
    Page *page = page_of(walk->at, creates);
    if (!page) continue;
    Address bounds = walk->at | ((walk->end ^ walk->at) >> PAGE_SHIFT ? 0 : walk->end) | PAGE;
    int shift = __builtin_ctzl(bounds);
    if (shift < page->shift) split(page, shift > 3 ? 3 : shift);
    walk->size = (size_t)1 << page->shift;
    walk->cell = &page->cells[(walk->at & (PAGE - 1)) >> page->shift];
    return true;
  }
  return false;
}

#define EACH_CELL(w, start, bytes) for (Walk w = {start, (start) + (bytes)}; advance(&w, true);)
#define EACH_KNOWN_CELL(w, start, bytes) for (Walk w = {start, (start) + (bytes)}; advance(&w, false);)

static void forget_accesses(Address start, size_t bytes) {
  EACH_KNOWN_CELL(w, start, bytes) w.cell->write = w.cell->read = (Access){0};
}

// Memory that the program has not set is filled with this, as GCC fills local variables.
static void soil(void *start, size_t bytes) {
  memset(start, run.zeroes ? 0 : 0xfe, bytes);
}

// Whether a value is one that `soil`, or a compiler that fills variables, has left.
static inline bool is_soiled(Address at, size_t size) {
  if (size == 4) {
    uint32_t value = *(uint32_t *)at;
    return value == 0xfefefefe || value == 0xaaaaaaaa || value == 0x7fa00000;
  }
  uint64_t value = size == 8 ? *(uint64_t *)at : 0;
  return value == 0xfefefefefefefefe || value == 0xaaaaaaaaaaaaaaaa || value == 0x7ff4000000000000;
}

typedef struct {
  Address start, end;
} Range;

static inline bool holds(Range range, Address at) {
  return at >= range.start && at < range.end;
}

static Range main_stack, thread_locals, statics, thread_stacks;

static int find_thread_locals(struct dl_phdr_info *object, size_t size, void *unused) {
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_TLS) {
      Address start = (Address)object->dlpi_tls_data;
      thread_locals = (Range){start, start + object->dlpi_phdr[i].p_memsz};
    }
  return 1;  // The program itself is the first object.
}

static void find_ranges(void) {
  extern char __executable_start, end;
  pthread_attr_t attributes;
  size_t bytes;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, (void **)&main_stack.start, &bytes);
  main_stack.end = main_stack.start + bytes;
  statics = (Range){(Address)&__executable_start, (Address)&end};
  dl_iterate_phdr(find_thread_locals, NULL);
}
