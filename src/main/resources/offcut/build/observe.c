/* Preloaded into each process of a build, to log its command and how it ends.

   A record is fields that each end with a NUL. That of a start is "start", the process's ID, its
   parent's, its folder, the number of its arguments, and those. That of an exit is "exit", the ID and
   the status. An ID reaches the children in OFFCUT_PARENT, which is overwritten in place. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char id[21], log_path[4096];
static pid_t self;

static void append(const char *record, size_t size) {
  int file = open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) return;
  /* One write, so that the records of parallel jobs do not mix. */
  if (write(file, record, size) < 0) log_path[0] = 0;
  close(file);
}

static void log_exit(int status, void *unused) {
  char record[64];
  (void)unused;
  if (getpid() == self) append(record, snprintf(record, sizeof record, "exit%c%s%c%d", 0, id, 0, status) + 1);
}

__attribute__((constructor)) static void log_start(int argc, char **argv, char **envp) {
  char *parent = NULL, *record, folder[4096];
  size_t size;
  struct timespec now;
  for (; *envp; envp++) {
    if (!strncmp(*envp, "OFFCUT_PARENT=", 14)) parent = *envp + 14;
    if (!strncmp(*envp, "OFFCUT_LOG=", 11)) snprintf(log_path, sizeof log_path, "%s", *envp + 11);
  }
  if (!parent || strlen(parent) != sizeof id - 1 || !getcwd(folder, sizeof folder)) return;
  self = getpid();
  clock_gettime(CLOCK_MONOTONIC, &now);
  snprintf(id, sizeof id, "%010u%010u", (unsigned)self, (unsigned)now.tv_nsec);

  FILE *text = open_memstream(&record, &size);
  if (!text) return;
  fprintf(text, "start%c%s%c%s%c%s%c%d%c", 0, id, 0, parent, 0, folder, 0, argc, 0);
  for (int i = 0; i < argc; i++) fprintf(text, "%s%c", argv[i], 0);
  fclose(text);
  append(record, size);
  free(record);
  memcpy(parent, id, sizeof id - 1);
  on_exit(log_exit, NULL);
}
