// What the project's build compiles and links, as far as reading it can tell.
//
// Build files are read, not evaluated, so this is a best effort: a source that no reader names is
// still ported, with flags that are inferred from the tree.

#ifndef HIPSHIFT_PROJECT_BUILDMODEL_H
#define HIPSHIFT_PROJECT_BUILDMODEL_H

#include "hipshift/Core/File.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace hipshift {

enum class Language : uint8_t { C, Cxx, Hip };

/// The flags that decide what a source means.
struct CompileFlags {
  /// Relative to the project's root, which is the empty string, or absolute.
  std::vector<std::string> IncludeFolders;
  std::vector<std::string> ForcedIncludes;
  std::vector<std::string> Defines; ///< `NAME` or `NAME=VALUE`.
  std::string Standard;             ///< As after `-std=`. Empty for the compiler's default.
  bool OpenMP = false;
  bool WarningsAreErrors = false;
  /// The build searches no folder that the reader could not see, and writes no header.
  bool FoldersAreKnown = false;
  /// They are those of a real build, whose generated headers are on disk.
  bool Observed = false;
  /// The flags that switch warnings on, such as `-Wshadow`.
  std::vector<std::string> Warnings = {};
};

/// One source, as one compiler sees it.
struct Unit {
  FileId File = NoFile;
  Language Lang = Language::Cxx;
  CompileFlags Flags;
  /// What a user must ask for to have it compiled so, as `-DFAST=ON` or `the target 'old'`. Empty
  /// if the default build does that.
  std::string Setting = {};
};

/// A header or source that the build writes, such as the output of `configure_file`.
struct ConfiguredFile {
  FileId Template = NoFile;
  std::string Name; ///< Its path inside the build folder.
};

enum class TargetKind : uint8_t { Executable, StaticLibrary, SharedLibrary, ObjectLibrary };

struct Target {
  std::string Name;
  TargetKind Kind = TargetKind::Executable;
  Span Where;
  std::vector<FileId> Sources;
  std::vector<size_t> Links; ///< Indices of the project's targets whose code it links.
  bool AsksForRdc = false;
  /// False if it may have sources or libraries that the reader could not make out.
  bool Complete = true;
};

struct BuildModel {
  /// What the build compiles with its default settings on Linux, once CUDA is switched on. A
  /// file has one entry for each way. Those of targets that are left out of it have a Setting.
  std::vector<Unit> Units;
  std::vector<Target> Targets;
  std::vector<ConfiguredFile> Configured;
  /// What it compiles otherwise, or besides, when one of the project's options is changed.
  std::vector<Unit> OptionalUnits;
  std::vector<std::string> UnreadSettings; ///< Those over the limit.
};

/// How many of one build's settings are read. Each costs a whole evaluation.
constexpr size_t MostSettings = 32;

/// Adds those of a setting's units that the default build lacks, unless it leaves the GPU out.
void addOptionalUnits(llvm::StringRef Setting, llvm::ArrayRef<Unit> Default,
                      std::vector<Unit> Units, BuildModel &Model);

} // namespace hipshift

#endif
