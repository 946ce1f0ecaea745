// The rest only compares the output with that of a correct build.
#include <stdio.h>
#include <string.h>
#include <unistd.h>
static int check_pipe[2], check_stdout;
__attribute__((constructor)) static void capture_output(void) {
  check_stdout = dup(1);
  if (pipe(check_pipe) == 0)
    dup2(check_pipe[1], 1);
}
__attribute__((destructor)) static void check_output(void) {
  static char got[4096], expected[] = EXPECTED;
  fflush(stdout);
  dup2(check_stdout, 1);
  close(check_pipe[1]);
  int wrong = read(check_pipe[0], got, sizeof got - 1) < 0 || strcmp(got, expected);
  printf("got:\n%s\nexpected:\n%s\n", got, expected);
  fflush(stdout);
  _exit(wrong);
}
