// SPDX-License-Identifier: MIT-0
// The NVRTC calls that hipRTC's differ from, for C and C++.
//
// Options are translated at run time, since programs build them there. A program gets the headers
// that ported source includes, from memory: it needs neither this folder nor ROCm's headers.
#ifndef HIPSHIFT_RTC_H
#define HIPSHIFT_RTC_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD

#include "rtc_options.h"
#include "rtc_source.h"

#include <hip/hiprtc.h>
#include <stdlib.h>

#if !defined(__cplusplus) && defined(__STRICT_ANSI__)
int fileno(FILE *);
#endif

#define HIPSHIFT_RTC_PRELUDE "hipshift/rtc_prelude.h"

typedef struct {
  const char *Name, *Text;
} hipshift_RtcHeader;

HIPSHIFT_C_FUNCTION hiprtcResult hipshift_rtcCreateProgram(hiprtcProgram *Program,
                                                           const char *Source, const char *Name,
                                                           int Count, const char *const *Texts,
                                                           const char *const *Names) {
  static const hipshift_RtcHeader Own[] = {
      // Undoes the renaming in hipshift_rtcCompileWith, adds what NVRTC has built in, and includes
      // the support headers that the port's sources need, before any macro of theirs.
      {HIPSHIFT_RTC_PRELUDE, "#undef std\n#undef int64_t\n#undef uint64_t\n"
                             "#ifdef NDEBUG\n#define assert(...) (void)0\n#else\n"
                             "#define assert(...) ((__VA_ARGS__) ? (void)0 : "
                             "__assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))\n#endif\n"
                             "#if __has_include(<hipshift/rtc_includes.h>)\n#include "
                             "<hipshift/rtc_includes.h>\n#endif\n"},
      {HIPSHIFT_RTC_DEFAULT_DEVICE, "#pragma clang force_cuda_host_device begin\n"},
      // hipRTC has their contents built in, but not the files. It rejects an empty text.
      {"hip/hip_complex.h", "\n"},
      {"hip/hip_cooperative_groups.h", "\n"},
      {"hip/hip_fp16.h", "\n"},
      {"hip/hip_math_constants.h", "\n"},
      {"hip/hip_runtime.h", "\n"},
      {"hip/hip_runtime_api.h", "\n"},
      {"hip/hip_vector_types.h", "\n"},
#define HIPSHIFT_RTC_HEADER(Path, Contents) {Path, Contents},
#include "rtc_headers.h"
#undef HIPSHIFT_RTC_HEADER
  };
  const int All = Count + (int)(sizeof Own / sizeof *Own);
  const char **List;
  char *Located;
  hiprtcResult Result = HIPRTC_ERROR_OUT_OF_MEMORY;
  int I;
  if (!Source || Count < 0 || (Count > 0 && (!Texts || !Names)))
    return HIPRTC_ERROR_INVALID_INPUT;
  if (!(List = (const char **)calloc(2 * (size_t)All, sizeof *List)))
    return Result;
  for (I = 0; I != All; ++I) {
    const char *Text = I < Count ? Texts[I] : Own[I - Count].Text;
    List[I] = Text && !*Text ? "\n" : Text;
    List[All + I] = I < Count ? Names[I] : Own[I - Count].Name;
  }
  if ((Located = hipshift_rtcLocateIncludes(Source, Name ? Name : "", All, List + All))) {
    // hipRTC saves its copy under this name, which must not lead out of its own folder.
    const char *const Slash = Name ? strrchr(Name, '/') : NULL;
    Result = hiprtcCreateProgram(Program, Located, Slash ? Slash + 1 : Name, All, List, List + All);
  }
  free(Located);
  free(List);
  return Result;
}

/// Compiles with Macros, an open file, as the place for the options' macros.
HIPSHIFT_C_FUNCTION hiprtcResult hipshift_rtcCompileWith(hiprtcProgram Program, int Count,
                                                         const char *const *Options, FILE *Macros) {
  char MacrosPath[32];
  // ROCm 6's built-in header declares parts of the standard library in ways that clash with the
  // real one, and with the typedefs that sources for NVRTC bring, so it gets other names for them.
  const char *const Own[] = {"-std=c++17",
                             "-Wno-deprecated-pragma",
                             "-Dstd=hiprtc_std",
                             "-Dint64_t=hiprtc_int64_t",
                             "-Duint64_t=hiprtc_uint64_t",
                             "-include",
                             HIPSHIFT_RTC_PRELUDE,
                             "-include",
                             MacrosPath};
  const char **Words = (const char **)malloc(
      sizeof Own + (size_t)Count * HIPSHIFT_RTC_WORDS_PER_OPTION * sizeof *Own);
  const char **End;
  hiprtcResult Result = HIPRTC_ERROR_INTERNAL_ERROR;
  int I = 0;
  if (!Words)
    return HIPRTC_ERROR_OUT_OF_MEMORY;
  snprintf(MacrosPath, sizeof MacrosPath, "/proc/self/fd/%d", fileno(Macros));
  memcpy(Words, Own, sizeof Own);
  End = Words + sizeof Own / sizeof *Own;
  while (I < Count) {
    const char **Start = End;
    I += hipshift_rtcTranslate(Options + I, Count - I, &End);
    if (Start != End && hipshift_rtcWriteMacro(Start[0], End[-1], Macros))
      End = Start;
  }
  if (fflush(Macros) == 0 && !ferror(Macros))
    Result = hiprtcCompileProgram(Program, (int)(End - Words), Words);
  free(Words);
  return Result;
}

HIPSHIFT_C_FUNCTION hiprtcResult hipshift_rtcCompileProgram(hiprtcProgram Program, int Count,
                                                            const char *const *Options) {
  FILE *Macros;
  hiprtcResult Result;
  if (Count < 0 || (Count > 0 && !Options))
    return HIPRTC_ERROR_INVALID_INPUT;
  if (!(Macros = tmpfile()))
    return HIPRTC_ERROR_INTERNAL_ERROR;
  Result = hipshift_rtcCompileWith(Program, Count, Options, Macros);
  fclose(Macros);
  return Result;
}

// NVRTC's log ends with a null character, which its size counts. hipRTC's has none.
HIPSHIFT_C_FUNCTION hiprtcResult hipshift_rtcGetProgramLogSize(hiprtcProgram Program,
                                                               size_t *Size) {
  const hiprtcResult Result = hiprtcGetProgramLogSize(Program, Size);
  if (Result == HIPRTC_SUCCESS)
    ++*Size;
  return Result;
}

HIPSHIFT_C_FUNCTION hiprtcResult hipshift_rtcGetProgramLog(hiprtcProgram Program, char *Log) {
  size_t Size = 0;
  hiprtcResult Result = hiprtcGetProgramLogSize(Program, &Size);
  if (Result == HIPRTC_SUCCESS && (Result = hiprtcGetProgramLog(Program, Log)) == HIPRTC_SUCCESS)
    Log[Size] = '\0';
  return Result;
}

#else

#include <nvrtc.h>

#define hipshift_rtcCreateProgram nvrtcCreateProgram
#define hipshift_rtcCompileProgram nvrtcCompileProgram
#define hipshift_rtcGetProgramLogSize nvrtcGetProgramLogSize
#define hipshift_rtcGetProgramLog nvrtcGetProgramLog

#endif

HIPSHIFT_EXPORT_FUNCTION(rtcCreateProgram)
HIPSHIFT_EXPORT_FUNCTION(rtcCompileProgram)
HIPSHIFT_EXPORT_FUNCTION(rtcGetProgramLogSize)
HIPSHIFT_EXPORT_FUNCTION(rtcGetProgramLog)

#endif
