#include "Simulator/Base/Basics.h"
#include "llvm/Demangle/Demangle.h"
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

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

std::string demangled(const std::string &Name) { return llvm::demangle(Name); }

std::string kernelTitle(const std::string &Name) {
  llvm::ItaniumPartialDemangler Demangler;
  char *Title = Demangler.partialDemangle(Name.c_str())
                    ? nullptr
                    : Demangler.getFunctionName(nullptr, nullptr);
  std::string Result = Title ? Title : Name;
  std::free(Title);
  constexpr size_t LongestArguments = 60;
  size_t Open = Result.find('<');
  return Open != std::string::npos && Result.size() - Open > LongestArguments
             ? Result.substr(0, Open) + "<...>"
             : Result;
}

void fillJunk(void *Start, size_t Size) {
  auto *Bytes = static_cast<u8 *>(Start);
  for (; Size >= 4; Size -= 4, Bytes += 4)
    writeAs(Bytes, Junk);
  if (Size)
    std::memcpy(Bytes, &Junk, Size);
}

} // namespace hipshift::sim
