// `undo`: takes back the last in-place run on a folder, or on single files.

#include "Driver/Commands/Commands.h"
#include "Driver/Commands/Options/Options.h"
#include "Driver/Commands/Options/Paths.h"
#include "Driver/Commands/Port/Summary.h"
#include "hipshift/Store/State.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

static Expected<Update> undoFolder(const std::string &Folder, const Console &Screen) {
  Expected<FolderLock> Lock = lockFolder(Folder, Screen);
  if (!Lock)
    return Lock.takeError();
  return undoInPlace(Folder);
}

/// `convert` records a file in its own folder, and `port` at the top of the project.
static Expected<Update> undoOneFile(const std::string &Named, const Console &Screen) {
  std::string Path;
  std::string Here;
  if (Error Bad = joinErrors(locate(Named).moveInto(Path), resolvePath(".").moveInto(Here)))
    return Bad;
  for (StringRef Folder = sys::path::parent_path(Path); !Folder.empty();
       Folder = sys::path::parent_path(Folder)) {
    if (!sys::fs::exists(joinPaths(Folder, StateFolder)))
      continue;
    std::string Shown = pathFrom(Here, Folder);
    Expected<FolderLock> Lock = lockFolder(Shown, Screen);
    if (!Lock)
      return Lock.takeError();
    std::optional<Update> Done;
    if (Error Bad = undoFile(Shown, pathFrom(Folder, Path)).moveInto(Done))
      return Bad;
    if (Done)
      return std::move(*Done);
  }
  return createStringError("'" + Named + "' has no in-place port to undo");
}

Expected<Exit> runUndo(const Request &Asked) {
  Console Screen(Asked);
  Exit Code = Exit::Done;
  Error Untouched = Error::success();
  for (const std::string &Path : Asked.Inputs) {
    Expected<Update> Done =
        sys::fs::is_directory(Path) ? undoFolder(Path, Screen) : undoOneFile(Path, Screen);
    if (!Done) {
      Untouched = joinErrors(std::move(Untouched), Done.takeError());
      continue;
    }
    Screen.report({}, Done->Diagnostics);
    bool Whole = exitCodeFor(Done->Diagnostics) == Exit::Done;
    Screen.tell(Twine("Took back ") + (Whole ? "" : "a part of ") + "the last port of " +
                printable(Path) + ": " + describeUpdate(*Done) + ".\n");
    if (!Whole)
      Code = Exit::Failed;
  }
  if (Untouched)
    return Untouched;
  return Code;
}

} // namespace hipshift
