// SPDX-License-Identifier: MIT-0
// NVRTC's options, as hipRTC's. For C and C++ on AMD; include "rtc.h" instead.
//
// An option that has no row here is passed on, so hipRTC rejects what it does not know.
#ifndef HIPSHIFT_RTC_OPTIONS_H
#define HIPSHIFT_RTC_OPTIONS_H

#include "c_api.h"

#include <stdio.h>
#include <string.h>

#define HIPSHIFT_RTC_DEFAULT_DEVICE "hipshift/rtc_default_device.h"
/// The most words that one option becomes.
#define HIPSHIFT_RTC_WORDS_PER_OPTION 2

typedef struct {
  const char *Long, *Short;
  /// NULL for a switch. Otherwise the value that the row is for: "" is any, and "*" is any that
  /// is then passed on after the first word.
  const char *Value;
  const char *Words[HIPSHIFT_RTC_WORDS_PER_OPTION];
} hipshift_RtcOption;

/// The first row that fits decides. The last row has no name.
HIPSHIFT_C_FUNCTION const hipshift_RtcOption *hipshift_rtcOptions(void) {
  static const hipshift_RtcOption Rows[] = {
      {"--define-macro", "-D", "*", {"-D"}},
      {"--undefine-macro", "-U", "*", {"-U"}},
      {"--include-path", "-I", "*", {"-I"}},
      {"--pre-include", "-include", "*", {"-include"}},
      // hipRTC's own header needs C++14.
      {"--std", "-std", "c++03", {"-std=c++14"}},
      {"--std", "-std", "c++11", {"-std=c++14"}},
      {"--std", "-std", "*", {"--std"}},
      {"--device-as-default-execution-space",
       "-default-device",
       NULL,
       {"-include", HIPSHIFT_RTC_DEFAULT_DEVICE}},
      {"--device-c", "-dc", NULL, {"-fgpu-rdc"}},
      {"--relocatable-device-code", "-rdc", "true", {"-fgpu-rdc"}},
      {"--dlink-time-opt", "-dlto", NULL, {"-fgpu-rdc"}},
      {"--device-debug", "-G", NULL, {"-g"}},
      {"--generate-line-info", "-lineinfo", NULL, {"-gline-tables-only"}},
      {"--disable-warnings", "-w", NULL, {"-w"}},
      {"--use_fast_math",
       "-use_fast_math",
       NULL,
       {"-fgpu-approx-transcendentals", "-fgpu-flush-denormals-to-zero"}},
      {"--ftz", "-ftz", "true", {"-fgpu-flush-denormals-to-zero"}},
      {"--ftz", "-ftz", "false", {"-fno-gpu-flush-denormals-to-zero"}},
      {"--fmad", "-fmad", "false", {"-ffp-contract=off"}},

      // hipRTC compiles for the current GPU. The rest are its defaults, or tune NVIDIA's compiler.
      {"--gpu-architecture", "-arch", "", {NULL}},
      {"--relocatable-device-code", "-rdc", "", {NULL}},
      {"--fmad", "-fmad", "", {NULL}},
      {"--prec-div", "-prec-div", "", {NULL}},
      {"--prec-sqrt", "-prec-sqrt", "", {NULL}},
      {"--maxrregcount", "-maxrregcount", "", {NULL}},
      {"--ptxas-options", "-Xptxas", "", {NULL}},
      {"--dopt", "-dopt", "", {NULL}},
      {"--Ofast-compile", "-Ofc", "", {NULL}},
      {"--split-compile", "-split-compile", "", {NULL}},
      {"--builtin-move-forward", "-builtin-move-forward", "", {NULL}},
      {"--builtin-initializer-list", "-builtin-initializer-list", "", {NULL}},
      {"--diag-suppress", "-diag-suppress", "", {NULL}},
      {"--diag-warn", "-diag-warn", "", {NULL}},
      {"--diag-error", "-diag-error", "", {NULL}},
      {"--pch-dir", "-pch-dir", "", {NULL}},
      {"--pch", "-pch", NULL, {NULL}},
      {"--device-w", "-dw", NULL, {NULL}},
      {"--extensible-whole-program", "-ewp", NULL, {NULL}},
      {"--extra-device-vectorization", "-extra-device-vectorization", NULL, {NULL}},
      {"--restrict", "-restrict", NULL, {NULL}},
      {"--device-int128", "-device-int128", NULL, {NULL}},
      {"--minimal", "-minimal", NULL, {NULL}},
      {"--no-cache", "-no-cache", NULL, {NULL}},
      {"--no-source-include", "-no-source-include", NULL, {NULL}},
      {"--display-error-number", "-err-no", NULL, {NULL}},
      {"--no-display-error-number", "-no-err-no", NULL, {NULL}},
      {"--Wno-deprecated-gpu-targets", "-Wno-deprecated-gpu-targets", NULL, {NULL}},
      {NULL, NULL, NULL, {NULL}}};
  return Rows;
}

/// What follows Name and a separator in Option, or NULL if that is another option.
HIPSHIFT_C_FUNCTION const char *hipshift_rtcAfterName(const char *Option, const char *Name) {
  const size_t Length = strlen(Name);
  if (strncmp(Option, Name, Length) != 0)
    return NULL;
  Option += Length;
  return *Option == '\0' || *Option == '=' || *Option == ' ' ? Option + strspn(Option, "= ") : NULL;
}

/// Appends the words for the first of Count options to *End, and returns how many options that
/// took: a value may be the next one. The words point into the options or to literals.
HIPSHIFT_C_FUNCTION int hipshift_rtcTranslate(const char *const *Options, int Count,
                                              const char ***End) {
  const hipshift_RtcOption *Row = hipshift_rtcOptions();
  for (; Row->Long; ++Row) {
    const char *Value = hipshift_rtcAfterName(Options[0], Row->Long);
    int Taken = 1, Word = 0;
    if (!Value && !(Value = hipshift_rtcAfterName(Options[0], Row->Short)))
      continue;
    if (Row->Value && !*Value && Count > 1)
      Value = Options[Taken++];
    if (Row->Value && *Row->Value && *Row->Value != '*' && strcmp(Row->Value, Value) != 0)
      continue;

    for (; Word != HIPSHIFT_RTC_WORDS_PER_OPTION && Row->Words[Word]; ++Word)
      *(*End)++ = Row->Words[Word];
    if (Row->Value && *Row->Value == '*')
      *(*End)++ = Value;
    return Taken;
  }
  *(*End)++ = Options[0];
  return 1;
}

/// If the words from First to Last, which are one or two, define or undefine a macro, writes that
/// as a directive and returns 1. On the command line, a macro such as T would reach hipRTC's
/// built-in header and break it. The macros that configure that header, or assert, are left there.
HIPSHIFT_C_FUNCTION int hipshift_rtcWriteMacro(const char *First, const char *Last, FILE *File) {
  const char *Macro;
  int Length;
  if (First[0] != '-' || (First[1] != 'D' && First[1] != 'U'))
    return 0;
  Macro = First == Last ? First + 2 : Last;
  if (strncmp(Macro, "NDEBUG", 6) == 0 || strncmp(Macro, "HIP_", 4) == 0 ||
      strncmp(Macro, "__HIP", 5) == 0)
    return 0;
  Length = (int)strcspn(Macro, "=");
  if (First[1] == 'U')
    fprintf(File, "#undef %s\n", Macro);
  else
    fprintf(File, "#define %.*s %s\n", Length, Macro, Macro[Length] ? Macro + Length + 1 : "1");
  return 1;
}

#endif
