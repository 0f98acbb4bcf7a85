// What the ported sources ask of a build. BuildSystem.h has the classes that edit builds by it.

#ifndef HIPSHIFT_BUILD_BUILD_H
#define HIPSHIFT_BUILD_BUILD_H

#include "hipshift/Core/Findings.h"
#include "hipshift/Mappings/Mappings.h"
#include "hipshift/Project/BuildModel.h"
#include <map>
#include <set>

namespace hipshift {

/// What one ported source, with the headers that it includes, asks of the build.
struct SourceNeeds {
  /// Hip if it must reach the HIP compiler.
  Language Lang = Language::Cxx;
  /// It includes HIP's or support headers, so a host compiler needs their folders and macros.
  bool UsesHip = false;
  bool HasKernels = false;
  bool HasMain = false;
  /// It uses or defines a device symbol that crosses units.
  bool NeedsRdc = false;
  /// The CUDA build gave it to a host compiler, but only HIP's can compile it.
  bool Promoted = false;
  std::set<std::string> Libraries;         ///< Names in mappings/libraries.tsv.
  std::vector<std::string> IncludeFolders; ///< The folders of the tree that its includes need.
  std::vector<FileId> Calls;               ///< Other sources that define what it uses.
  std::vector<FileId> Closure;             ///< Itself, and the project's files that it may include.
};

struct BuildOptions {
  std::vector<std::string> Architectures; ///< Empty to take the machine's GPU, or gfx90a.
  llvm::VersionTuple Rocm;                ///< Empty if the port is for every release.
  bool KeepCuda = false;
  bool FullSupport = false; ///< Carry the full build support, even where its short form would do.
  std::string Switch = "USE_HIP"; ///< Under KeepCuda, the setting that selects HIP.
};

/// Everything that the build editors go by.
struct BuildContext {
  const FileSet &Files;
  const Mappings &Tables;
  const BuildModel &Model;
  const BuildOptions &Options;
  /// Every source that is a unit, whether or not the model names it.
  std::map<FileId, SourceNeeds> Sources;
  /// For the HIP compiler, and for host compilers on sources that use HIP. They must come after
  /// the project's own warning flags, unlike those of DefaultFlags.h. They hold the libraries'
  /// macros, but not the platform macro.
  std::vector<std::string> HipFlags;
  std::vector<std::string> HostFlags;
  /// Sources include "hipshift/NAME.h", so those compilers need `-idirafter` of the port's top.
  bool UsesSupportHeaders = false;

  /// Those of a file that is no unit are empty.
  const SourceNeeds &needsOf(FileId Source) const;
  bool usesLibrary(llvm::StringRef Name) const;
  /// The oldest C++ that ROCm's headers take for these sources: 14 or 17.
  llvm::StringRef lowestStandard() const;
  /// The names after `-l` of the ROCm libraries that a source calls, the runtime aside.
  std::set<llvm::StringRef> librariesOf(FileId Source) const;
};

using Commands = std::vector<std::vector<std::string>>;

/// Does the top folder have a build of its own? If not, a port makes one.
bool hasBuildFile(const FileSet &Files);

} // namespace hipshift

#endif
