// The project as the lexer and the build files show it: its scanned sources, who includes whom,
// its translation units, and which text belongs to one vendor alone.
//
// It describes the original text and does not change once it is made.

#ifndef HIPSHIFT_PROJECT_PROJECT_H
#define HIPSHIFT_PROJECT_PROJECT_H

#include "hipshift/Core/Fact.h"
#include "hipshift/Mappings/Mappings.h"
#include "hipshift/Project/BuildModel.h"
#include "hipshift/Scan/ScannedFile.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <set>

namespace hipshift {

/// Whom a piece of text is written for. Only shared text is ported.
enum class Region : uint8_t { Shared, HipOnly, NvidiaOnly };

using LibrarySet = llvm::SmallPtrSet<const Library *, 8>;

struct Source {
  ScannedFile Scan;
  /// For each of Scan.Includes, the project's file that it finds, or NoFile.
  std::vector<FileId> Included;
  /// For each of Scan.Arms: its region, and whether its chain already tells HIP from CUDA.
  std::vector<Region> Regions;
  std::vector<bool> KnowsHip;
  Region Whole = Region::Shared;

  bool InHipUnit = false;
  bool InHostUnit = false;
  bool InCUnit = false;
  bool InBuiltUnit = false;
  LibrarySet Visible; ///< The libraries whose names some unit declares here.

  FileId id() const { return Scan.id(); }
  const File &file() const { return *Scan.Source; }
  Region regionAt(uint32_t Offset) const;
};

/// One way in which a source is compiled. Ways that cannot differ are one variant.
struct UnitVariant {
  Language Lang = Language::Cxx;
  CompileFlags Flags;
  std::vector<std::string> InferredFolders;
  bool Built = true;                 ///< By the default build.
  std::vector<std::string> Settings; ///< If not, those that lead to it. There may be none.
};

constexpr size_t MostVariants = 64;

/// One source under all its variants. The language and flags are those of the first.
struct ProjectUnit : Unit {
  /// False for a source that the build's default settings do not compile.
  bool Built = true;
  std::vector<FileId> Closure; ///< The source, and the project's files that it may include.
  std::set<llvm::StringRef> ExternalHeaders;
  /// Folders of the tree that its includes need and its flags do not name.
  std::vector<std::string> InferredFolders;
  LibrarySet Libraries;
  /// At least one. The built ones come first, and among those, the ones for the HIP compiler.
  std::vector<UnitVariant> Variants;
  bool HasMoreVariants = false; ///< The default build has more than MostVariants.
};

struct Project {
  std::vector<Source> Sources;    ///< One for each file of code, in the order of their ids.
  std::vector<ProjectUnit> Units; ///< At most one for each file, likewise.
  /// The project's own macros that select its hand-written HIP code, as `USE_HIP` might.
  std::set<std::string> HipSwitches;

  const Source *find(FileId Id) const;
  const Source &operator[](FileId Id) const { return *find(Id); }
  const ProjectUnit *findUnit(FileId Id) const;
  /// For a fact that a parse found.
  const UnitVariant &variantOf(const Fact &Found) const {
    return findUnit(Found.Unit)->Variants[Found.Variant];
  }
};

/// Extra is added to every unit's flags. Files must outlive the result.
Project analyseProject(const FileSet &Files, const Mappings &Tables, const BuildModel &Model,
                       const CompileFlags &Extra, unsigned Jobs);

/// Adds to Files the headers on disk that its sources include, for sources given one by one.
void addIncludedFiles(FileSet &Files, const Mappings &Tables, const CompileFlags &Flags);

} // namespace hipshift

#endif
