/* Preloaded into each process of a build, to log its command and how it ends, and to save the files
   that it deletes. What a compiler starts is its own business, and is left alone.

   A record is fields that each end with a NUL:

     start ID PARENT MILLISECONDS FOLDER EXECUTABLE COUNT ARGUMENT... COUNT VARIABLE...
     tool  (the same, for a compiler or an archiver)
     exit ID STATUS

   Only tools and make list their variables.

   A process keeps its ID when it executes another program. The ID reaches the children in
   OFFCUT_PARENT, which is overwritten in place, after a letter that says whether they are inside a
   compiler. OFFCUT_WATCH names the folder that has the file "log" and the folder "saved".
   OFFCUT_TOOLS matches the names of compilers and archivers. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PID_DIGITS = 10, ID_DIGITS = 20, IN_TOOL = 't', OUTSIDE = 'o', LARGEST_OLD_FILE = 1 << 20 };

static char id[ID_DIGITS + 1], home[PATH_MAX], log_path[PATH_MAX + 8];
static pid_t logged;
static int saves_files;

static void append(const char *record, size_t size) {
  int file = open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) return;
  /* One write, so that the records of parallel jobs do not mix. A full disk still lets the log be
     removed, which tells offcut that it is not whole. */
  if (write(file, record, size) != (ssize_t)size) syscall(SYS_unlinkat, AT_FDCWD, log_path, 0);
  close(file);
}

static void log_exit(int status, void *unused) {
  char record[64];
  (void)unused;
  if (getpid() == logged) append(record, snprintf(record, sizeof record, "exit%c%s%c%d", 0, id, 0, status & 255) + 1);
}

/* Shells end with this, which runs no handler. */
void _exit(int status) {
  log_exit(status, NULL);
  for (;;) syscall(SYS_exit_group, status);
}

/* Returns a descriptor of the new copy, at its start, or -1. */
static int copy(int from, const char *path) {
  char block[1 << 14];
  ssize_t size;
  int to = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  while (to >= 0 && (size = read(from, block, sizeof block)) > 0)
    if (write(to, block, size) != size) syscall(SYS_unlinkat, AT_FDCWD, log_path, 0);
  lseek(to, 0, SEEK_SET);
  return to;
}

/* Saves a file that is about to be deleted, unless it is large and older than the build. */
static void save(int folder, const char *name) {
  char handle[32], path[2 * PATH_MAX];
  struct stat file, start;
  if (!saves_files || fstatat(folder, name, &file, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(file.st_mode)) return;
  snprintf(path, sizeof path, "%s/observe.c", home);
  if (file.st_size > LARGEST_OLD_FILE && (stat(path, &start) != 0 || file.st_mtime < start.st_mtime)) return;
  int from = openat(folder, name, O_RDONLY | O_CLOEXEC), prefix = snprintf(path, sizeof path, "%s/saved", home);
  if (from < 0) return;
  snprintf(handle, sizeof handle, "/proc/self/fd/%d", from);
  ssize_t length = readlink(handle, path + prefix, PATH_MAX - 1);
  path[prefix + (length > 0 ? length : 0)] = 0;
  for (char *slash = path + prefix; slash; slash = strchr(slash + 1, '/')) {
    char kept = *slash;
    *slash = 0;
    mkdir(path, 0700);
    *slash = kept;
  }
  syscall(SYS_unlinkat, AT_FDCWD, path, 0);
  if (linkat(folder, name, AT_FDCWD, path, 0) != 0) close(copy(from, path));
  close(from);
}

int unlinkat(int folder, const char *name, int flags) {
  int (*next)(int, const char *, int) = dlsym(RTLD_NEXT, "unlinkat");
  save(folder, name);
  return next(folder, name, flags);
}

int unlink(const char *name) { return unlinkat(AT_FDCWD, name, 0); }

int remove(const char *name) {
  int (*next)(const char *) = dlsym(RTLD_NEXT, "remove");
  save(AT_FDCWD, name);
  return next(name);
}

/* A build's own script may have a name such as build-gcc, but it gets no flag and no file. */
static int is_tool(const char *executable, const char *names, char **arguments) {
  regex_t pattern;
  int has_work = 0, matches;
  for (; *arguments; arguments++) has_work |= strpbrk(*arguments, "-.@") != NULL;
  if (!has_work || regcomp(&pattern, names, REG_EXTENDED | REG_NOSUB) != 0) return 0;
  matches = regexec(&pattern, basename(executable), 0, NULL, 0) == 0;
  regfree(&pattern);
  return matches;
}

/* A compiler that reads its source from standard input gets a saved copy of that to read. */
static void save_input(char **arguments) {
  char path[PATH_MAX + 64];
  for (const char *before = ""; *arguments; before = *arguments++) {
    if (strcmp(*arguments, "-") != 0 || strcmp(before, "-o") == 0 || isatty(STDIN_FILENO)) continue;
    snprintf(path, sizeof path, "%s/input-%s", home, id);
    int saved = copy(STDIN_FILENO, path);
    if (saved >= 0) dup2(saved, STDIN_FILENO);
    return;
  }
}

static void put_list(FILE *record, char **list) {
  int count = 0;
  while (list[count]) count++;
  fprintf(record, "%d%c", count, 0);
  for (; *list; list++) fprintf(record, "%s%c", *list, 0);
}

static char *variable(char **environment, const char *prefix) {
  for (; *environment; environment++)
    if (strncmp(*environment, prefix, strlen(prefix)) == 0) return *environment + strlen(prefix);
  return NULL;
}

__attribute__((constructor)) static void log_start(int argc, char **argv, char **environment) {
  char *parent = variable(environment, "OFFCUT_PARENT="), *watch = variable(environment, "OFFCUT_WATCH=");
  char *names = variable(environment, "OFFCUT_TOOLS="), *executable = (char *)getauxval(AT_EXECFN);
  char folder[PATH_MAX], *record, *none[] = {NULL};
  size_t size;
  struct timespec now;
  if (argc < 1 || !parent || strlen(parent) != 1 + ID_DIGITS || !watch || !names || !executable) return;
  snprintf(home, sizeof home, "%s", watch);
  snprintf(log_path, sizeof log_path, "%s/log", watch);
  clock_gettime(CLOCK_REALTIME, &now);
  snprintf(id, sizeof id, "%010u%010u", (unsigned)getpid(), (unsigned)now.tv_nsec);
  int is_same_process = strncmp(id, parent + 1, PID_DIGITS) == 0;
  if (is_same_process) memcpy(id, parent + 1, ID_DIGITS);
  if (parent[0] == IN_TOOL && !is_same_process) return;
  logged = getpid();
  on_exit(log_exit, NULL);
  if (parent[0] == IN_TOOL || !getcwd(folder, sizeof folder)) return;

  /* A script's own arguments follow its path, which follows its interpreter and one option of that. */
  char **arguments = argv + 1;
  for (int i = 1; i < argc && i <= 2; i++)
    if (strcmp(argv[i], executable) == 0 && strcmp(argv[0], executable) != 0) arguments = argv + i + 1;
  int runs_tool = is_tool(executable, names, arguments);
  saves_files = !runs_tool;
  if (runs_tool) save_input(arguments);

  FILE *text = open_memstream(&record, &size);
  if (!text) return;
  long long milliseconds = now.tv_sec * 1000LL + now.tv_nsec / 1000000;
  fprintf(text, "%s%c%s%c%s%c%lld%c", runs_tool ? "tool" : "start", 0, id, 0, parent + 1, 0, milliseconds, 0);
  fprintf(text, "%s%c%s%c", folder, 0, executable, 0);
  put_list(text, arguments);
  put_list(text, runs_tool || strstr(basename(executable), "make") ? environment : none);
  fclose(text);
  append(record, size);
  free(record);
  parent[0] = runs_tool ? IN_TOOL : OUTSIDE;
  memcpy(parent + 1, id, ID_DIGITS);
}
