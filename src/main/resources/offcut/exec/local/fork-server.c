/* Spares each run of a large compiler the time to load it, which is most of a small compile.

   Built as a library and preloaded into the compiler, this is the server: it stops before main(), and
   forks there for each request. It ends when its standard input closes.

   Built with -DCLIENT, this is the program that a test runs: client FOLDER COUNT WRAPPER... COMPILER ARGUMENTS...
   It hands its output streams, its folder and the arguments to the server whose socket is in FOLDER,
   and exits as the compile does. With no server there, it becomes the compiler itself, behind the COUNT
   words of the wrapper that confines it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUT, ERR, FOLDER, DESCRIPTORS, LONGEST_REQUEST = 1 << 17, NOT_STARTED = 127, SIGNALLED = 128 };

/* A socket's path has at most 107 bytes, so both sides name it from inside its folder. */
static const struct sockaddr_un address = {AF_UNIX, "socket"};

/* A request is one message: the arguments, each ended by a NUL, with the descriptors attached. */
static char request[LONGEST_REQUEST];
static struct iovec body = {request, sizeof request};
static union {
  struct cmsghdr header;
  char bytes[CMSG_SPACE(DESCRIPTORS * sizeof(int))];
} attached;
static struct msghdr message = {
    .msg_iov = &body, .msg_iovlen = 1, .msg_control = &attached, .msg_controllen = sizeof attached};

#ifdef CLIENT

/* Returns whether the server has taken the request. */
static int send_request(int server, char **arguments, int folder) {
  body.iov_len = 0;
  for (; *arguments; arguments++) {
    size_t size = strlen(*arguments) + 1;
    if (body.iov_len + size > sizeof request) return 0;
    memcpy(request + body.iov_len, *arguments, size);
    body.iov_len += size;
  }
  int descriptors[DESCRIPTORS] = {STDOUT_FILENO, STDERR_FILENO, folder};
  attached.header = (struct cmsghdr){
      .cmsg_len = CMSG_LEN(sizeof descriptors), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  memcpy(CMSG_DATA(&attached.header), descriptors, sizeof descriptors);
  return sendmsg(server, &message, MSG_NOSIGNAL) > 0;
}

int main(int argc, char **argv) {
  int folder = open(".", O_RDONLY | O_CLOEXEC), status;
  int server = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  if (argc < 4 || folder < 0) return NOT_STARTED;
  if (chdir(argv[1]) == 0 && connect(server, (const struct sockaddr *)&address, sizeof address) == 0 &&
      send_request(server, argv + 3 + atoi(argv[2]), folder) &&
      read(server, &status, sizeof status) == sizeof status)
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
  if (fchdir(folder) == 0) execvp(argv[3], argv + 3);
  return NOT_STARTED;
}

#else

typedef int Main(int, char **, char **);
static Main *compilers_main;

/* Runs one request in a child, and kills that if the client goes away, as it does at a time limit. */
static void serve(int client) {
  ssize_t size = recvmsg(client, &message, 0);
  int descriptors[DESCRIPTORS], alive[2], status, count = 0;
  if (size <= 0 || pipe(alive) != 0) _exit(1);
  memcpy(descriptors, CMSG_DATA(&attached.header), sizeof descriptors);
  signal(SIGCHLD, SIG_DFL);
  pid_t compile = fork();
  if (compile == 0) {
    char **arguments = calloc(size + 1, sizeof *arguments);
    for (char *word = request; word < request + size; word += strlen(word) + 1) arguments[count++] = word;
    close(client);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(descriptors[OUT], STDOUT_FILENO);
    dup2(descriptors[ERR], STDERR_FILENO);
    exit(fchdir(descriptors[FOLDER]) == 0 ? compilers_main(count, arguments, environ) : NOT_STARTED);
  }
  if (compile < 0) _exit(1);
  close(alive[1]);
  close(descriptors[OUT]);
  close(descriptors[ERR]);
  struct pollfd ends[] = {{alive[0], POLLIN, 0}, {client, POLLIN, 0}};
  poll(ends, 2, -1);
  if (ends[1].revents) kill(compile, SIGKILL);
  waitpid(compile, &status, 0);
  send(client, &status, sizeof status, MSG_NOSIGNAL);
  _exit(0);
}

static int listen_for_requests(int argc, char **argv, char **environment) {
  int listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);
  if (bind(listener, (const struct sockaddr *)&address, sizeof address) != 0 || listen(listener, SOMAXCONN) != 0) return 1;
  unsetenv("LD_PRELOAD");
  signal(SIGCHLD, SIG_IGN);
  struct pollfd waiting[] = {{listener, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
  while (poll(waiting, 2, -1) > 0 && !waiting[1].revents) {
    int client = accept(listener, NULL, NULL);
    if (client >= 0 && fork() == 0) {
      close(listener);
      serve(client);
    }
    close(client);
  }
  return 0;
}

/* The C library calls this once the compiler is loaded. It runs the static constructors, and then main(). */
int __libc_start_main(Main *main, int argc, char **argv, void *init, void *fini, void *loaders_fini, void *stack) {
  int (*start)(Main *, int, char **, void *, void *, void *, void *) = dlsym(RTLD_NEXT, "__libc_start_main");
  compilers_main = main;
  return start(listen_for_requests, argc, argv, init, fini, loaders_fini, stack);
}

#endif
