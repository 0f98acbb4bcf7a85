// What a reader saw a default build do besides compiling, through which CUDA can reach it unported.

#ifndef HIPSHIFT_BUILD_SIDESTEPS_H
#define HIPSHIFT_BUILD_SIDESTEPS_H

#include "hipshift/Core/File.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <vector>

namespace hipshift {

/// The build runs a script of the project.
struct ScriptRun {
  Span Where;
  FileId Script = NoFile;
  bool IsProbe = false;      ///< Its answer decides what is built.
  bool GetsCompiler = false; ///< Its arguments name nvcc.
};

/// The build downloads or unpacks files.
struct Download {
  Span Where;
  std::string Name;
  std::vector<std::string> Arguments;
  FileId Archive = NoFile; ///< If the tree holds it.
};

/// The reader gave up.
struct ReaderLimit {
  Span Where;
  std::string What;
  bool IsSerious = true; ///< False if only a loop or a recursion was cut short.
};

/// The project's file at a path, as seen from where a command runs.
using FileFinder = llvm::function_ref<const File *(llvm::StringRef Path)>;

struct SideSteps {
  std::vector<ScriptRun> Scripts;
  std::vector<Download> Downloads;
  /// The commands that write CUDA code, which is then compiled.
  std::vector<Span> WrittenCode;
  std::vector<ReaderLimit> Limits;

  /// Notes what a command does. Words start with its program.
  void addCommand(Span Where, llvm::ArrayRef<std::string> Words, bool IsProbe, FileFinder Find);
  void addDownload(Span Where, llvm::StringRef Name, llvm::ArrayRef<std::string> Arguments,
                   FileFinder Find);
  /// Only the first of each gravity is kept, as the others follow from it.
  void addLimit(ReaderLimit Limit);
  void append(const SideSteps &More);
};

} // namespace hipshift

#endif
