// Preloaded into hipshift, this fails the change to the disk whose number is FAIL_AT, and says so.
// FAIL_BY is "kill"; "full", for a disk that stays full from then on; or "once". A write that fails
// is half made.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(Name) ((__typeof__(&Name))dlsym(RTLD_NEXT, #Name))

static int failsBy(const char *How) { return strcmp(getenv("FAIL_BY"), How) == 0; }

static int isDue(int NeedsSpace) {
  static int Count;
  int At = atoi(getenv("FAIL_AT"));
  if (!NeedsSpace && !failsBy("kill"))
    return 0;
  return ++Count == At || (Count > At && failsBy("full"));
}

static int fail(void) {
  REAL(write)(STDERR_FILENO, "injected\n", 9);
  if (failsBy("kill"))
    raise(SIGKILL);
  errno = ENOSPC;
  return -1;
}

ssize_t write(int File, const void *Bytes, size_t Size) {
  struct stat Status;
  if (fstat(File, &Status) != 0 || !S_ISREG(Status.st_mode) || !isDue(1))
    return REAL(write)(File, Bytes, Size);
  REAL(write)(File, Bytes, Size / 2);
  return fail();
}

int mkostemp(char *Name, int Flags) { return isDue(1) ? fail() : REAL(mkostemp)(Name, Flags); }
int fsync(int File) { return isDue(1) ? fail() : REAL(fsync)(File); }
int rename(const char *From, const char *To) { return isDue(1) ? fail() : REAL(rename)(From, To); }
int mkdir(const char *Path, mode_t Mode) { return isDue(1) ? fail() : REAL(mkdir)(Path, Mode); }
int symlink(const char *To, const char *Path) {
  return isDue(1) ? fail() : REAL(symlink)(To, Path);
}
int remove(const char *Path) { return isDue(0) ? fail() : REAL(remove)(Path); }
int rmdir(const char *Path) { return isDue(0) ? fail() : REAL(rmdir)(Path); }
