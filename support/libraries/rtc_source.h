// SPDX-License-Identifier: MIT-0
// NVRTC looks for a source's quoted includes in the folder of the program's name. hipRTC compiles
// a copy of the source elsewhere, so those includes get full paths. Include "rtc.h" instead.
#ifndef HIPSHIFT_RTC_SOURCE_H
#define HIPSHIFT_RTC_SOURCE_H

#include "c_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HIPSHIFT_RTC_CURRENT_FOLDER "/proc/self/cwd/"

/// The first character of the name, if the line is `#include "name"`.
HIPSHIFT_C_FUNCTION const char *hipshift_rtcIncludedName(const char *Line) {
  Line += strspn(Line, " \t");
  if (*Line++ != '#')
    return NULL;
  Line += strspn(Line, " \t");
  if (strncmp(Line, "include", 7) != 0)
    return NULL;
  Line += 7 + strspn(Line + 7, " \t");
  return *Line == '"' ? Line + 1 : NULL;
}

/// Writes the folder of Program to Out and returns its length, if the header is a file there and
/// not among those given in memory. Otherwise returns 0.
HIPSHIFT_C_FUNCTION size_t hipshift_rtcWriteFolder(char *Out, const char *Header,
                                                   const char *Program, int Count,
                                                   const char *const *Given) {
  const char *const Slash = strrchr(Program, '/');
  const size_t Folder =
      (size_t)sprintf(Out, "%s%.*s", *Program == '/' ? "" : HIPSHIFT_RTC_CURRENT_FOLDER,
                      Slash ? (int)(Slash + 1 - Program) : 0, Program);
  FILE *File;
  sprintf(Out + Folder, "%.*s", (int)strcspn(Header, "\"\n"), Header);
  while (Count-- > 0)
    if (Given[Count] && strcmp(Given[Count], Out + Folder) == 0)
      return 0;
  if (!(File = fopen(Out, "r")))
    return 0;
  fclose(File);
  return Folder;
}

/// A copy of Source for the caller to free, or NULL if there is no memory.
HIPSHIFT_C_FUNCTION char *hipshift_rtcLocateIncludes(const char *Source, const char *Program,
                                                     int Count, const char *const *Given) {
  size_t Room = strlen(Source) + 1;
  const char *Next;
  char *Copy, *Out;
  for (Next = Source; (Next = strstr(Next, "include")); ++Next)
    Room += sizeof HIPSHIFT_RTC_CURRENT_FOLDER + strlen(Program);
  if (!(Out = Copy = (char *)malloc(Room)))
    return NULL;
  while (*Source) {
    const char *const Header = hipshift_rtcIncludedName(Source);
    Next = Source + strcspn(Source, "\n");
    Next += *Next == '\n';
    for (; Source != Next; ++Source) {
      if (Source == Header)
        Out += hipshift_rtcWriteFolder(Out, Header, Program, Count, Given);
      *Out++ = *Source;
    }
  }
  *Out = '\0';
  return Copy;
}

#endif
