// `convert --in-place`. Each folder records the run that changed its files, for `undo`.

#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "GeneratedHeaders.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Store/Update.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

using namespace llvm;

namespace hipshift {

/// Rewrites some files of one folder as a run that `undo` can take back, with the headers that it
/// adds there.
static Expected<Update> rewriteInFolder(const Conversion &Converted, const std::string &Folder,
                                        const std::set<FileId> &Inputs, bool WithHeaders,
                                        const Console &Screen) {
  Expected<FolderLock> Lock = lockFolder(Folder, Screen);
  if (!Lock)
    return Lock.takeError();
  Expected<Update> Resumed = finishInPlace(Folder);
  if (!Resumed || exitCodeFor(Resumed->Diagnostics) != Exit::Done)
    return Resumed;
  Port Run;
  UpdateOptions Options{Folder};
  std::set<const OutputFile *> Added;
  for (FileId Input : Inputs) {
    for (const OutputFile *Header : headersFor(Converted, Input))
      if (WithHeaders && !sys::fs::exists(Folder + "/" + Header->Path) &&
          Added.insert(Header).second)
        Run.Outputs.push_back(*Header);
    const File &Original = Converted.Made.Files[Input];
    Options.Origins[sys::path::filename(Original.Path).str()] =
        Converted.Restored.originOf(Original);
    if (!Converted.changes(Input))
      continue;
    // The run that was just finished may have written this very text.
    Expected<std::string> OnDisk =
        readWhole(Folder + "/" + sys::path::filename(Original.Path).str());
    if (!OnDisk)
      return OnDisk.takeError();
    if (*OnDisk != Converted.textOf(Input))
      Run.Outputs.push_back({sys::path::filename(Original.Path).str(), Run.Files.add(Original),
                             Converted.textOf(Input).str(), Original.Mode});
  }
  return updateInPlace(Run, Options);
}

bool writeInPlace(const Request &Asked, Conversion &Converted, const Console &Screen) {
  std::map<std::string, std::set<FileId>> ByFolder;
  for (auto [Path, Input] : zip(Asked.Inputs, Converted.Inputs)) {
    if (Input != NoFile && !sys::fs::is_symlink_file(Path))
      ByFolder[folderOf(Path)].insert(Input);
    else if (Input != NoFile && Converted.changes(Input))
      Converted.reportCannotWrite(Path, createStringError("this is a link; name the file itself"));
  }
  bool Beside = Asked.SupportFolder.empty();
  bool Changed = false;
  for (const auto &[Folder, Inputs] : ByFolder) {
    // Headers elsewhere come first, so that no converted file lacks them if the run is cut short.
    if (!Beside && !all_of(Inputs, [&](FileId Input) {
          return writeHeaders(Converted, Input, Asked.SupportFolder);
        }))
      continue;
    Expected<Update> Done = rewriteInFolder(Converted, Folder, Inputs, Beside, Screen);
    if (!Done) {
      Converted.reportCannotWrite(Folder, Done.takeError());
      continue;
    }
    append_range(Converted.Made.Diagnostics, Done->Diagnostics);
    Changed |= !Done->Written.empty();
    for (FileId Input : Inputs)
      if (Beside && exitCodeFor(Done->Diagnostics) == Exit::Done)
        writeHeaders(Converted, Input, Folder);
  }
  return Changed;
}

} // namespace hipshift
