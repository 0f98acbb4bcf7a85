#include "SideBuilds.h"
#include "PathIndex.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {
namespace {

/// All that the builds at the root read.
class RootBuild {
public:
  RootBuild(const BuildContext &Context, ArrayRef<PortedBuild *> Builds) {
    for (const PortedBuild *Each : Builds)
      if (Each->Folder.empty())
        for (FileId Id : Each->Inputs)
          add(Context, Context.Files[Id]);
  }

  /// Might it run the build in this folder in a way that its reader could not follow?
  bool names(StringRef Folder) const {
    return any_of(foldersAbove(Folder), [&](StringRef Above) {
      return any_of(BuildFiles.lookup(Above),
                    [&](StringRef Text) { return Text.contains(pathFrom(Above, Folder)); });
    });
  }

  std::set<FileId> Reads;
  bool HasKernels = false;

private:
  void add(const BuildContext &Context, const File &Input) {
    Reads.insert(Input.Id);
    if (!Input.isCode())
      BuildFiles[sys::path::parent_path(Input.Path)].push_back(Input.Text);
    if (auto Found = Context.Sources.find(Input.Id); Found != Context.Sources.end()) {
      Reads.insert(Found->second.Closure.begin(), Found->second.Closure.end());
      HasKernels |= Found->second.HasKernels;
    }
  }

  StringMap<SmallVector<StringRef, 2>> BuildFiles; ///< Their texts, by folder.
};

} // namespace

std::set<FileId> setAsideOtherBuilds(const BuildContext &Context, ArrayRef<PortedBuild *> Builds,
                                     Findings &Out) {
  RootBuild Root(Context, Builds);
  if (!Root.HasKernels)
    return {};
  StringMap<bool> IsAside;
  for (PortedBuild *Each : Builds) {
    IsAside[Each->Folder] = !Each->Folder.empty() && !Root.names(Each->Folder);
    if (IsAside[Each->Folder])
      Each->Run.clear();
  }
  std::map<FileId, StringRef> FolderOf;
  for (const File &Own : Context.Files) {
    SmallVector<StringRef> Folders = foldersAbove(Own.Path);
    // The root is among the builds, so there is one.
    StringRef Folder = *find_if(Folders, [&](StringRef Above) { return IsAside.contains(Above); });
    if (IsAside[Folder] && !Root.Reads.count(Own.Id))
      FolderOf.emplace(Own.Id, Folder);
  }
  for (Diagnostic &Each : Out.Diagnostics) {
    auto Folder = FolderOf.find(Each.Where.File);
    if (Each.Level != Severity::Error || Folder == FolderOf.end())
      continue;
    Each.Level = Severity::Warning;
    Each.Id = Rule::UnbuiltCode;
    Each.Message =
        ("the separate build in '" + Folder->second + "' would need manual work: " + Each.Message)
            .str();
  }
  return {make_first_range(FolderOf).begin(), make_first_range(FolderOf).end()};
}

} // namespace hipshift
