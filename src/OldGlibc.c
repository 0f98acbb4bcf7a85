// What LLVM's archives and GCC's C++ library need of a glibc after 2.28, made from what 2.28 has.
// See cmake/OldGlibc.cmake. All of it is hidden, so it replaces nothing in other libraries.

#include <stddef.h>
#include <stdint.h>
#include <time.h>

// Declares a function as glibc's NAME in the version that it has always had.
#define OLD(RESULT, NAME, ...)                                                                     \
  __attribute__((visibility("default"))) RESULT old_##NAME(__VA_ARGS__);                           \
  __asm__(".symver old_" #NAME ", " #NAME "@GLIBC_2.2.5")

// Only the way in which they report errors changed.
#define OLD_MATH(NAME)                                                                             \
  OLD(double, NAME, double);                                                                       \
  double NAME(double Value) { return old_##NAME(Value); }
OLD_MATH(exp)
OLD_MATH(exp2)
OLD_MATH(log)
OLD_MATH(log2)
OLD(double, pow, double, double);
double pow(double Base, double Exponent) { return old_pow(Base, Exponent); }

// These were macros over functions that also take the version of struct stat.
enum { StatVersion = 1 };
#define OLD_STAT(NAME, OLD_NAME, SUBJECT)                                                          \
  OLD(int, OLD_NAME, int, SUBJECT, void *);                                                        \
  int NAME(SUBJECT Subject, void *Status) { return old_##OLD_NAME(StatVersion, Subject, Status); } \
  int NAME##64(SUBJECT Subject, void *Status) { return NAME(Subject, Status); }
OLD_STAT(stat, __xstat, const char *)
OLD_STAT(lstat, __lxstat, const char *)
OLD_STAT(fstat, __fxstat, int)

// The C++ library then always counts references atomically.
char __libc_single_threaded = 0;

enum { MallocCounters = 10 };
struct OldCounters {
  unsigned Values[MallocCounters];
};
struct Counters {
  size_t Values[MallocCounters];
};
OLD(struct OldCounters, mallinfo, void);
struct Counters mallinfo2(void) {
  const struct OldCounters Old = old_mallinfo();
  struct Counters New;
  for (int Index = 0; Index < MallocCounters; ++Index)
    New.Values[Index] = Old.Values[Index];
  return New;
}

__attribute__((visibility("default"))) int getentropy(void *, size_t);
uint32_t arc4random(void) {
  uint32_t Value;
  // A kernel before 3.17, or a sandbox, may have no such call.
  return getentropy(&Value, sizeof Value) == 0 ? Value : (uint32_t)__builtin_ia32_rdtsc();
}

__attribute__((visibility("default"))) int pthread_cond_timedwait(void *, void *,
                                                                  const struct timespec *);
int pthread_cond_clockwait(void *Condition, void *Mutex, clockid_t Clock,
                           const struct timespec *End) {
  const long long Second = 1000000000;
  struct timespec Now;
  struct timespec Real;
  clock_gettime(Clock, &Now);
  clock_gettime(CLOCK_REALTIME, &Real);
  const long long Nanoseconds = Real.tv_nsec + End->tv_nsec - Now.tv_nsec + Second;
  Real.tv_sec += End->tv_sec - Now.tv_sec - 1 + (Nanoseconds / Second);
  Real.tv_nsec = Nanoseconds % Second;
  return pthread_cond_timedwait(Condition, Mutex, &Real);
}

// Before 2.34, a program ran its own constructors, in a function that it passed to glibc.
typedef void Constructor(int, char **, char **);
extern Constructor *__init_array_start[];
extern Constructor *__init_array_end[];
static void construct(int Count, char **Arguments, char **Environment) {
  for (Constructor **Next = __init_array_start; Next != __init_array_end; ++Next)
    (*Next)(Count, Arguments, Environment);
}
OLD(int, __libc_start_main, void *, int, char **, Constructor *, void *, void *, void *);
int __libc_start_main(void *Main, int Count, char **Arguments, Constructor *None, void *Finish,
                      void *FinishLoader, void *Stack) {
  (void)None;
  return old___libc_start_main(Main, Count, Arguments, construct, Finish, FinishLoader, Stack);
}
