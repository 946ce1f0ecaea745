/* Writes the recording that RecordReader describes. It goes after a source that starts with record.h, and is C and C++.
   Every name has a prefix, since that source may define any other as a macro. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of an execution that uses more elements, the rest count only for the arrays' bounds. */
#define OFFCUT_MOST_ELEMENTS (1 << 20)
#define OFFCUT_MOST_SLOTS 1024
/* A driver pays for each execution, so a small one counts as this many bytes. */
#define OFFCUT_LEAST_COST 8192
/* A program that has used its piece's inputs this often is ended. */
#define OFFCUT_MOST_USES 400000000

struct offcut_entry {
  long long offcut_run;
  int offcut_slot, offcut_type, offcut_rank, offcut_at[OFFCUT_MOST_SUBSCRIPTS], offcut_order;
  unsigned long long offcut_bits;
};

static FILE *offcut_file;
/* Only the first thread of the first process to get here records, since only that can create the file. */
static __thread int offcut_has_asked, offcut_is_recorder;
static long long offcut_runs, offcut_current, offcut_uses;
static long long offcut_budget, offcut_written, offcut_offered, offcut_cost = OFFCUT_LEAST_COST;
static struct offcut_entry *offcut_entries;
static int offcut_count;
/* A hash table of places in offcut_entries. A cell counts only if its entry points back, so it needs no clearing. */
static int *offcut_cells;
/* For each slot, two entries with the least and the greatest subscripts that found no room. */
static struct offcut_entry offcut_corners[2 * OFFCUT_MOST_SLOTS];
static int offcut_is_cut;
static unsigned long long offcut_seen[1 << 16];

static unsigned long long offcut_mix(unsigned long long offcut_hash, unsigned long long offcut_word) {
  offcut_hash = (offcut_hash + offcut_word + 1) * 0x9E3779B97F4A7C15ull;
  return offcut_hash ^ offcut_hash >> 29;
}

static unsigned long long offcut_key(const struct offcut_entry *offcut_e) {
  unsigned long long offcut_hash = offcut_mix(0, offcut_e->offcut_slot);
  for (int offcut_i = 0; offcut_i < offcut_e->offcut_rank; offcut_i++)
    offcut_hash = offcut_mix(offcut_hash, offcut_e->offcut_at[offcut_i]);
  return offcut_hash;
}

static void offcut_write(const struct offcut_entry *offcut_e) {
  static const int offcut_ones[OFFCUT_MOST_SUBSCRIPTS] = {1, 1, 1, 1};
  /* The slot, the type, the rank and the subscripts follow one another. */
  offcut_written += fwrite(offcut_e, 1, 8 + 4 * (3 + offcut_e->offcut_rank), offcut_file);
  offcut_written += fwrite(offcut_ones, 1, 4 * offcut_e->offcut_rank, offcut_file);
  offcut_written += fwrite(&offcut_e->offcut_bits, 1, offcut_e->offcut_type % 256, offcut_file);
}

/* Writes the present execution, unless an earlier one had the same inputs. */
static void offcut_flush(void) {
  unsigned long long offcut_hash = 1;
  long long offcut_before = offcut_written;
  for (int offcut_i = 0; offcut_i < offcut_count; offcut_i++)
    offcut_hash = offcut_mix(offcut_mix(offcut_hash, offcut_key(&offcut_entries[offcut_i])), offcut_entries[offcut_i].offcut_bits);
  if (offcut_count && offcut_seen[offcut_hash & 0xffff] != offcut_hash) {
    offcut_seen[offcut_hash & 0xffff] = offcut_hash;
    for (int offcut_i = 0; offcut_i < offcut_count; offcut_i++) offcut_write(&offcut_entries[offcut_i]);
    for (int offcut_i = 0; offcut_is_cut && offcut_i < 2 * OFFCUT_MOST_SLOTS; offcut_i++)
      if (offcut_corners[offcut_i].offcut_run == offcut_current) offcut_write(&offcut_corners[offcut_i]);
    offcut_cost = offcut_written - offcut_before > OFFCUT_LEAST_COST ? offcut_written - offcut_before : OFFCUT_LEAST_COST;
    offcut_offered += offcut_cost;
  }
  offcut_count = offcut_is_cut = 0;
  offcut_current = 0;
}

static int offcut_open(void) {
  if (!offcut_has_asked++) {
    FILE *offcut_own = fopen("offcut-record", "wbx");
    if (!offcut_own) return 0;
    offcut_file = offcut_own;
    offcut_is_recorder = 1;
    offcut_budget = strtoll(getenv("OFFCUT_RECORD_BYTES"), 0, 10);
    offcut_entries = (struct offcut_entry *)calloc(OFFCUT_MOST_ELEMENTS, sizeof *offcut_entries);
    offcut_cells = (int *)calloc(2 * OFFCUT_MOST_ELEMENTS, sizeof *offcut_cells);
  }
  offcut_has_asked = 1;
  return offcut_is_recorder;
}

/* Every execution is recorded until a sixth of the budget is used, and then ever fewer of them. */
static long long offcut_begin_on_host(void) {
  int offcut_is_first = !offcut_has_asked;
  if (!offcut_open()) return 0;
  if (offcut_is_first) atexit(offcut_flush);
  offcut_flush();
  if (offcut_written + offcut_cost > offcut_budget || offcut_uses > OFFCUT_MOST_USES) {
    fflush(offcut_file);
    _Exit(0);
  }
  if (++offcut_runs % (offcut_offered / (offcut_budget / 6) + 1) == 0) return offcut_current = offcut_runs;
  offcut_offered += offcut_cost;
  return 0;
}

static void offcut_stretch(const struct offcut_entry *offcut_e) {
  struct offcut_entry *offcut_least = &offcut_corners[2 * (offcut_e->offcut_slot % OFFCUT_MOST_SLOTS)];
  if (offcut_least->offcut_run != offcut_e->offcut_run) offcut_least[0] = offcut_least[1] = *offcut_e;
  for (int offcut_i = 0; offcut_i < offcut_e->offcut_rank; offcut_i++) {
    int offcut_subscript = offcut_e->offcut_at[offcut_i];
    if (offcut_subscript < offcut_least[0].offcut_at[offcut_i]) offcut_least[0].offcut_at[offcut_i] = offcut_subscript;
    if (offcut_subscript > offcut_least[1].offcut_at[offcut_i]) offcut_least[1].offcut_at[offcut_i] = offcut_subscript;
  }
  offcut_is_cut = 1;
}

static void offcut_add(const struct offcut_entry *offcut_e) {
  offcut_uses++;
  if (offcut_e->offcut_run != offcut_current) return;
  for (unsigned long long offcut_hash = offcut_key(offcut_e);; offcut_hash++) {
    int offcut_cell = offcut_hash % (2 * OFFCUT_MOST_ELEMENTS);
    const struct offcut_entry *offcut_old = &offcut_entries[offcut_cells[offcut_cell]];
    if (offcut_cells[offcut_cell] < offcut_count && offcut_old->offcut_order == offcut_cell) {
      if (offcut_old->offcut_slot == offcut_e->offcut_slot && !memcmp(offcut_old->offcut_at, offcut_e->offcut_at, sizeof offcut_e->offcut_at))
        return;
    } else if (offcut_count == OFFCUT_MOST_ELEMENTS || (offcut_count + 1) * 128LL > offcut_budget) {
      offcut_stretch(offcut_e);
      return;
    } else {
      offcut_entries[offcut_count] = *offcut_e;
      offcut_entries[offcut_count].offcut_order = offcut_cell;
      offcut_cells[offcut_cell] = offcut_count++;
      return;
    }
  }
}

#ifdef OFFCUT_ON_DEVICE
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define OFFCUT_API(name) hip##name
#define OFFCUT_SYMBOL(name) HIP_SYMBOL(name)
#else
#define OFFCUT_API(name) cuda##name
#define OFFCUT_SYMBOL(name) name
#endif
/* Threads append to a log in the host's memory, which outlasts the device's context. */
#define OFFCUT_LOG_ENTRIES (3 << 20)
/* Of the calls of a device function, so many are all recorded, and then ever fewer. */
#define OFFCUT_FIRST_CALLS 8192
static struct offcut_entry *offcut_host_log;
static __attribute__((device)) struct offcut_entry *offcut_log;
static __attribute__((device)) unsigned long long offcut_logged, offcut_calls;
/* The number of the launch that is being recorded. */
static __attribute__((device)) long long offcut_launch;

static int offcut_by_run(const void *offcut_one, const void *offcut_other) {
  const struct offcut_entry *offcut_a = (const struct offcut_entry *)offcut_one, *offcut_b = (const struct offcut_entry *)offcut_other;
  if (offcut_a->offcut_run != offcut_b->offcut_run) return offcut_a->offcut_run < offcut_b->offcut_run ? -1 : 1;
  return offcut_a->offcut_order - offcut_b->offcut_order;
}

/* Moves the log to the file. */
static void offcut_drain(void) {
  int offcut_length = 0;
  while (offcut_length < OFFCUT_LOG_ENTRIES && offcut_host_log[offcut_length].offcut_run) offcut_length++;
  qsort(offcut_host_log, offcut_length, sizeof *offcut_host_log, offcut_by_run);
  for (int offcut_i = 0; offcut_i < offcut_length && offcut_written < offcut_budget && offcut_open(); offcut_i++) {
    if (offcut_host_log[offcut_i].offcut_run != offcut_current) offcut_flush();
    offcut_current = offcut_host_log[offcut_i].offcut_run;
    offcut_add(&offcut_host_log[offcut_i]);
  }
  offcut_flush();
  memset(offcut_host_log, 0, offcut_length * sizeof *offcut_host_log);
}

static int offcut_prepare(void) {
  void *offcut_mapped = 0;
  offcut_host_log = (struct offcut_entry *)calloc(OFFCUT_LOG_ENTRIES, sizeof *offcut_host_log);
  if (!offcut_open() || OFFCUT_API(HostRegister)(offcut_host_log, OFFCUT_LOG_ENTRIES * sizeof *offcut_host_log, OFFCUT_API(HostRegisterMapped))
      || OFFCUT_API(HostGetDevicePointer)(&offcut_mapped, offcut_host_log, 0))
    return 0;
  return !OFFCUT_API(MemcpyToSymbol)(OFFCUT_SYMBOL(offcut_log), &offcut_mapped, sizeof offcut_mapped) && !atexit(offcut_drain);
}
static int offcut_is_prepared = offcut_prepare();

static void offcut_launching(int offcut_slot, unsigned long offcut_shared_bytes) {
  long long offcut_run = offcut_begin_on_host();
  unsigned long long offcut_zero = 0;
  struct offcut_entry offcut_e = {offcut_run, offcut_slot, 'u' * 256 + 8, 0, {0}, 0, offcut_shared_bytes};
  if (offcut_run) offcut_add(&offcut_e);
  (void)OFFCUT_API(DeviceSynchronize)();
  (void)OFFCUT_API(MemcpyToSymbol)(OFFCUT_SYMBOL(offcut_launch), &offcut_run, sizeof offcut_run);
  (void)OFFCUT_API(MemcpyToSymbol)(OFFCUT_SYMBOL(offcut_logged), &offcut_zero, sizeof offcut_zero);
  (void)OFFCUT_API(DeviceSynchronize)();
}

static void offcut_launched(void) {
  (void)OFFCUT_API(DeviceSynchronize)();
  if (offcut_is_recorder) offcut_drain();
}
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define OFFCUT_IS_DEVICE_PASS
#endif

/* A piece records either on the host or on the device, also if it runs on both. */
OFFCUT_ANYWHERE static long long offcut_begin(void) {
#if defined(OFFCUT_ON_DEVICE) != defined(OFFCUT_IS_DEVICE_PASS)
  return 0;
#elif !defined(OFFCUT_ON_DEVICE)
  return offcut_begin_on_host();
#elif defined(OFFCUT_BY_LAUNCH)
  return offcut_log ? offcut_launch : 0;
#else
  unsigned long long offcut_call = atomicAdd(&offcut_calls, 1ull) + 1;
  return offcut_log && offcut_call % (offcut_call / OFFCUT_FIRST_CALLS + 1) == 0 ? offcut_call : 0;
#endif
}

OFFCUT_ANYWHERE static void offcut_note(long long offcut_run, int offcut_slot, int offcut_type, int offcut_rank, const int *offcut_at, const void *offcut_value) {
  struct offcut_entry offcut_e = {offcut_run, offcut_slot, offcut_type, offcut_rank, {0}, 0, 0};
  if (!offcut_run) return;
  for (int offcut_i = 0; offcut_value && offcut_i < offcut_type % 256; offcut_i++)
    ((char *)&offcut_e.offcut_bits)[offcut_i] = ((const char *)offcut_value)[offcut_i];
  for (int offcut_i = 0; offcut_i < offcut_rank; offcut_i++) {
    offcut_e.offcut_at[offcut_i] = offcut_at[offcut_i];
    if (offcut_at[offcut_i] == OFFCUT_NO_SUBSCRIPT) offcut_e.offcut_type = '!' * 256;
  }
#ifndef OFFCUT_IS_DEVICE_PASS
  offcut_add(&offcut_e);
#elif defined(OFFCUT_ON_DEVICE)
  unsigned long long offcut_place = atomicAdd(&offcut_logged, 1ull);
  offcut_e.offcut_order = (int)offcut_place;
  if (offcut_place < OFFCUT_LOG_ENTRIES) offcut_log[offcut_place] = offcut_e;
#endif
}
