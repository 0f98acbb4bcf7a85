// Finds CUDA in files whose names do not show it, such as `engine.cpp.cuda` or `kernel.tpl`.
//
// Only a file that a build file or a script names is opened, and never one of the kinds that hold
// documents or data. A file is streamed, and loaded only if it turns out to matter.

#ifndef HIPSHIFT_PROJECT_HIDDENSOURCES_H
#define HIPSHIFT_PROJECT_HIDDENSOURCES_H

#include "hipshift/Project/Discover.h"
#include "llvm/ADT/StringSet.h"

namespace hipshift {

/// The file names that build files and scripts spell, wholly or around a variable.
class NamedFiles {
public:
  void addText(llvm::StringRef Text);
  bool contains(llvm::StringRef Path) const;

private:
  void addWord(llvm::StringRef Word);

  llvm::StringSet<> Names;
  llvm::StringSet<> Patterns;
};

struct HiddenContent {
  /// A kind of code if the file is a source with CUDA in it.
  Classification Class;
  /// It is a script that holds CUDA code or speaks of nvcc, so its text is needed.
  bool IsCudaScript = false;
};

/// Reads a file of FileKind::Other. The names in a script are added to Named.
llvm::Expected<HiddenContent> examineFile(llvm::StringRef Path, NamedFiles &Named);

} // namespace hipshift

#endif
