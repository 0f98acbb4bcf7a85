// SPDX-License-Identifier: MIT-0
// The reading of a command line that programs take from helper_string.h of NVIDIA's samples.
//
// An option has any number of dashes, its case does not matter, and the last mention counts.
#ifndef HIPSHIFT_SAMPLES_ARGUMENTS_H
#define HIPSHIFT_SAMPLES_ARGUMENTS_H

#include <fstream>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <string>
#include <strings.h>

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif

namespace hipshift {
namespace samples {

/// The text after Name and any equals sign, in the last argument that starts so. Null if none does.
inline const char *valueOf(int Count, const char **Arguments, const char *Name) {
  const size_t Length = strlen(Name);
  for (int Index = Count - 1; Index > 0; --Index) {
    const char *Word = Arguments[Index] + strspn(Arguments[Index], "-");
    if (strncasecmp(Word, Name, Length) == 0)
      return Word + Length + (Word[Length] == '=');
  }
  return nullptr;
}

} // namespace samples
} // namespace hipshift

inline bool checkCmdLineFlag(int Count, const char **Arguments, const char *Name) {
  for (int Index = 1; Index < Count; ++Index) {
    const char *Word = Arguments[Index] + strspn(Arguments[Index], "-");
    if (strcspn(Word, "=") == strlen(Name) && strncasecmp(Word, Name, strlen(Name)) == 0)
      return true;
  }
  return false;
}

inline int getCmdLineArgumentInt(int Count, const char **Arguments, const char *Name) {
  const char *Value = hipshift::samples::valueOf(Count, Arguments, Name);
  return Value ? atoi(Value) : 0;
}

inline float getCmdLineArgumentFloat(int Count, const char **Arguments, const char *Name) {
  const char *Value = hipshift::samples::valueOf(Count, Arguments, Name);
  return Value ? static_cast<float>(atof(Value)) : 0;
}

inline bool getCmdLineArgumentString(int Count, const char **Arguments, const char *Name,
                                     char **Value) {
  *Value = const_cast<char *>(hipshift::samples::valueOf(Count, Arguments, Name));
  return *Value != nullptr;
}

#endif
