// Compiles with its arguments as options. The definitions below stand in for hipRTC and print
// what reaches it; ROCm 6 declares its lists without the second const.
#include "rtc.h"

#include <stdio.h>

#if HIP_VERSION_MAJOR < 7
typedef const char **List;
#else
typedef const char *const *List;
#endif

hiprtcResult hiprtcCreateProgram(hiprtcProgram *Program, const char *Source, const char *Name,
                                 int Count, List Texts, List Names) {
  *Program = NULL;
  printf("%s: %s\n", Name, Source);
  for (int I = 0; I != Count; ++I)
    printf("header %s %s\n", Names[I], *Texts[I] ? "has text" : "is empty");
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram Program, int Count, List Options) {
  for (int I = 0; I != Count; ++I)
    printf("[%s]", Options[I]);
  puts("");
  FILE *Macros = fopen(Options[8], "r");
  for (int Character; (Character = getc(Macros)) != EOF;)
    putchar(Character);
  return Program ? HIPRTC_SUCCESS : HIPRTC_ERROR_COMPILATION;
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram Program, size_t *Size) {
  *Size = Program ? 0 : 4;
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram Program, char *Log) {
  memcpy(Log, "oops", Program ? 0 : 4);
  return HIPRTC_SUCCESS;
}

int main(int Count, char **Arguments) {
  const char *const Text = "", *const Name = "own.h";
  const char *const Source = "\n # include \"near.h\"\n#include \"own.h\"\n#include \"far.h\"";
  char Log[] = "########";
  size_t Size = 0;
  hiprtcProgram Program;
  hipshift_rtcCreateProgram(&Program, Source, "kernels/name", 1, &Text, &Name);
  const hiprtcResult Result =
      hipshift_rtcCompileProgram(Program, Count - 1, (const char *const *)Arguments + 1);
  hipshift_rtcGetProgramLogSize(Program, &Size);
  hipshift_rtcGetProgramLog(Program, Log);
  printf("log of %d: %s.\n", (int)Size, Log);
  return Result != HIPRTC_ERROR_COMPILATION;
}
