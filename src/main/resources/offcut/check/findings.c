// Reads the settings of a checked run, and writes what it finds to a file beside the program.
//
// This is the first part of the checker's runtime. CheckRuntime.java joins the parts into one
// source, after the enums that they share with the Java side.
#define _GNU_SOURCE
#include <execinfo.h>
#include <fcntl.h>
#include <fenv.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

// The link wraps these so that the program's copies are seen. The runtime's own must not be.
__asm__(".set memcpy, __real_memcpy; .set memmove, __real_memmove; .set memset, __real_memset;"
        ".set memcmp, __real_memcmp");
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void __libc_free(void *);

typedef uintptr_t Address;

// A place in the program: an address in its code, or SITE and the number of a directive's clause.
typedef uint32_t Place;
enum { SITE = 1 << 30 };
#define CALLER ((Place)(Address)__builtin_return_address(0))

// Variation.java says what each of these is for.
static struct {
  long budget, lines, shares_memory, zeroes, disturbed, rounding, is_serial, spreads, is_blind;
} run;

static char program[4096];
static int findings_file;
static bool is_reporting;

static bool is_watching;  // Whether the accesses are instrumented.
static void initialise(void), spend(void);
static long variable_at(Address at);

static long setting(const char *name) {
  const char *value = getenv(name);
  return value ? atol(value) : 0;
}

static void open_findings(void) {
  run.budget = setting("OFFCUT_BUDGET");
  run.lines = setting("OFFCUT_LINES");
  run.shares_memory = setting("OFFCUT_SHARES_MEMORY");
  run.zeroes = setting("OFFCUT_ZEROES");
  run.disturbed = setting("OFFCUT_DISTURBED");
  run.rounding = setting("OFFCUT_ROUNDING");
  run.is_serial = setting("OFFCUT_SERIAL");
  run.spreads = setting("OFFCUT_SPREADS");
  run.is_blind = setting("OFFCUT_IS_BLIND");
  char path[sizeof program + 16];
  if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) _exit(1);
  snprintf(path, sizeof path, "%s.findings", program);
  findings_file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  dprintf(findings_file, "started\n");
}

// Ends a run that cannot be checked any further.
static _Noreturn void give_up(const char *reason) {
  dprintf(findings_file, "stopped %s\n", reason);
  _exit(1);
}

// Notes that what the program prints may rightly depend on the machine, as on its number of threads.
static void depends_on_machine(void) {
  static bool was_said;
  if (!was_said) dprintf(findings_file, "unportable\n");
  was_said = true;
}

// Writes a call stack as source lines, innermost first.
static void write_stack(void **frames, int count) {
  extern char __executable_start, etext;
  char command[1024];
  int length = snprintf(command, sizeof command, "addr2line -e /proc/%d/exe 0", getpid());
  for (int i = 0; i < count; i++)
    if ((char *)frames[i] > &__executable_start && (char *)frames[i] < &etext)
      length += snprintf(command + length, sizeof command - length, " %p", (char *)frames[i] - 1);
  dprintf(findings_file, "stack\n");
  FILE *lines = popen(command, "r");
  while (lines && fgets(command, sizeof command, lines)) dprintf(findings_file, "line %s", command);
  if (lines) pclose(lines);
}

static void write_place(Place place, bool is_running) {
  void *frames[40] = {(void *)(Address)place};
  if (place & SITE)
    dprintf(findings_file, "site %u\n", place & ~SITE);
  else if (place && run.lines)
    write_stack(frames, 1 + (is_running ? backtrace(frames + 1, 39) : 0));
}

// Reports a defect at the running code, once. `other` is the earlier access or the clause that it
// concerns, and `variable` the site of its variable, 0, or minus an address in that variable.
// Returns whether this run is to disturb the defect.
static bool report(int defect, const char *what, Place here, Place other, long variable) {
  enum { SLOTS = 1024, MOST_OF_A_KIND = 8 };
  static uint32_t seen[SLOTS];
  static int counts[64];
  uint32_t key = (((here + other) * 2654435761u ^ (here ^ other) * 40503u) + defect) >> 1 | 1;
  if (seen[key % SLOTS] != key && counts[defect] < MOST_OF_A_KIND && !is_reporting) {
    is_reporting = true;
    seen[key % SLOTS] = key;
    counts[defect]++;
    variable = variable >= 0 ? variable : run.lines ? variable_at(-variable) : 0;
    dprintf(findings_file, "defect %d %u %ld %s\n", defect, key, variable, what);
    write_place(here, true);
    write_place(other, false);
    is_reporting = false;
  }
  return key == run.disturbed;
}

// Reports a defect after which no implementation could go on.
static _Noreturn void die_of(int defect, const char *what, Place here, Place other) {
  report(defect, what, here, other, 0);
  fflush(stdout);
  signal(SIGABRT, SIG_DFL);
  abort();
}

// Changes a value a little, to see whether the program's output depends on it. A small integer
// goes down by one, and anything else is taken for a real number and loses about a tenth.
static void disturb(Address at, size_t size) {
  int64_t value = 0;
  size = size > 8 ? 4 : size;
  memcpy(&value, (void *)at, size);
  value = size == 4 ? (int32_t)value : value;
  bool is_real = size >= 4 && llabs(value) >> (size == 4 ? 24 : 48);
  value = !value ? 1 : !is_real ? value - 1 : value - ((int64_t)1 << (size == 4 ? 20 : 49));
  memcpy((void *)at, &value, size);
}
