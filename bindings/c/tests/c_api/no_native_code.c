// Runs a program as a console or a phone would: no memory that it has written can ever be made executable.

#define _GNU_SOURCE
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

// From linux/prctl.h, since Linux 6.3.
enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };

int main(int count, char **args) {
  void *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (count < 2 || prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0) != 0 || mprotect(page, 4096, PROT_EXEC) == 0) {
    fputs("cannot forbid native code; this needs a program to run, and Linux 6.3 or later\n", stderr);
    return 1;
  }
  return execv(args[1], args + 1);
}
