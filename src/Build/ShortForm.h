// The short forms of a port's build support, in support/short/.
//
// The full support can do whatever nvcc could, in about a thousand lines. Most projects use little
// of that, and get a short form with only their share. A short form refuses what it lacks.

#ifndef HIPSHIFT_BUILD_SHORTFORM_H
#define HIPSHIFT_BUILD_SHORTFORM_H

#include "hipshift/Build/Build.h"
#include <functional>

namespace hipshift {

/// A support file with directives, which are lines that start with `#@` and are left out:
///
///   #@if WORD...   keeps the lines up to `#@else` or `#@end` if one of the words holds
///   #@put NAME     stands for the lines in Values, as `@NAME@` does within a line
///   #@deny REGEX   says what this form cannot do
struct Template {
  llvm::StringRef Resource;
  std::function<bool(llvm::StringRef)> Holds = nullptr;
  std::map<std::string, std::string> Values = {};

  struct Result {
    std::string Text;
    std::vector<llvm::StringRef> Denied;
  };
  Result expand() const;
};

/// Could the sources do with a short form, and does the user allow one? A tree that has a full form
/// keeps it, since its build files may have come to use it.
bool mayBeShort(const BuildContext &Context, llvm::StringRef FileOfFullForm);
bool isShortForm(llvm::StringRef Text);

/// The names after `-l` of the ROCm libraries that any source calls, the runtime aside.
std::vector<std::string> calledLibraries(const BuildContext &Context);
/// The words, with Break in place of a blank wherever a line would grow too long.
std::string wrapWords(llvm::ArrayRef<std::string> Words, size_t FirstColumn, llvm::StringRef Break);

/// Adds the script that finds ROCm, if a short form is among the new files.
void addRocmFinder(const BuildContext &Context, Findings &Out);

} // namespace hipshift

#endif
