// An LD_AUDIT library. It makes the dynamic loader take the simulator's libraries, which lie beside
// it, in place of ROCm's. LD_LIBRARY_PATH would lose to a program's RPATH.
//
// It is loaded into every process that the command starts, so it needs only the C library.

#include <climits>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <link.h>

namespace {

/// Whether File is `libNAME.so`, with or without a version.
bool isLibrary(const char *File, const char *Name) {
  size_t Length = std::strlen(Name);
  return !std::strncmp(File, "lib", 3) && !std::strncmp(File + 3, Name, Length) &&
         !std::strncmp(File + 3 + Length, ".so", 3);
}

const char *standInFor(const char *File) {
  if (isLibrary(File, "amdhip64"))
    return std::strstr(File, ".so.6") ? "hip-6.so" : "hip-7.so";
  const char *const Others[] = {HIPSHIFT_ROCM_LIBRARIES};
  for (const char *Name : Others)
    if (isLibrary(File, Name))
      return "libraries.so";
  return nullptr;
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

unsigned la_version(unsigned) { return 1; }

char *la_objsearch(const char *Name, uintptr_t *, unsigned Stage) {
  static char Path[PATH_MAX]; // The loader holds its lock while it uses the answer.
  const char *StandIn = Stage == LA_SER_ORIG ? standInFor(basename(Name)) : nullptr;
  Dl_info Self;
  if (!StandIn || !dladdr(Path, &Self))
    return const_cast<char *>(Name);
  int Folder = int(basename(Self.dli_fname) - Self.dli_fname);
  std::snprintf(Path, sizeof Path, "%.*s%s", Folder, Self.dli_fname, StandIn);
  return Path;
}

} // extern "C"
#pragma GCC visibility pop
