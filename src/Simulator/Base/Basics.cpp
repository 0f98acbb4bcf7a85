#include "Simulator/Base/Basics.h"
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>

namespace hipshift::sim {

std::string format(const char *Pattern, ...) {
  va_list Measured, Printed;
  va_start(Measured, Pattern);
  va_copy(Printed, Measured);
  int Length = std::vsnprintf(nullptr, 0, Pattern, Measured);
  std::string Text(Length < 0 ? 0 : Length, '\0');
  std::vsnprintf(Text.data(), Text.size() + 1, Pattern, Printed);
  va_end(Measured);
  va_end(Printed);
  return Text;
}

std::string demangled(const std::string &Name) {
  char *Readable = Name.starts_with("_Z")
                       ? abi::__cxa_demangle(Name.c_str(), nullptr, nullptr, nullptr)
                       : nullptr;
  std::string Result = Readable ? Readable : Name;
  std::free(Readable);
  return Result;
}

void fillJunk(void *Start, size_t Size) {
  auto *Bytes = static_cast<u8 *>(Start);
  for (; Size >= 4; Size -= 4, Bytes += 4)
    writeAs(Bytes, Junk);
  if (Size)
    std::memcpy(Bytes, &Junk, Size);
}

} // namespace hipshift::sim
