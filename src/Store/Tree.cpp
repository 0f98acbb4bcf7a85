#include "Tree.h"
#include "hipshift/Core/Read.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Store/Merge.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace hipshift {

Expected<std::optional<std::string>> readMergeable(StringRef Path) {
  std::string Text;
  bool IsText = true;
  if (Error Bad = readInPieces(Path, [&](StringRef Piece) {
        Text += Piece;
        // The port of a file may be larger than the file.
        IsText = !Piece.contains('\0') && Text.size() <= 2 * MaxFileBytes;
        return IsText;
      }))
    return createFileError(Path, std::move(Bad));
  return IsText ? std::optional(std::move(Text)) : std::nullopt;
}

std::string Tree::full(StringRef Path) const {
  return Folder == "." ? Path.str() : (StringRef(Folder).rtrim('/') + "/" + Path).str();
}

static Expected<std::optional<Entry>> describe(const std::string &Path,
                                               const sys::fs::file_status &Status) {
  unsigned Mode = Status.permissions() & sys::fs::all_all;
  if (sys::fs::is_directory(Status))
    return Content::of(EntryKind::Folder, "", Mode).Is;
  if (sys::fs::is_symlink_file(Status)) {
    std::error_code Failed;
    std::string Target = std::filesystem::read_symlink(Path, Failed).string();
    if (Failed)
      return errorCodeToError(Failed);
    return Content::of(EntryKind::Link, Target, Mode).Is;
  }
  if (!sys::fs::is_regular_file(Status))
    return createStringError("a pipe, socket or device is in the way");
  Expected<std::string> Digest = digestOfFile(Path == "-" ? "./-" : Path);
  if (!Digest)
    return Digest.takeError();
  return Entry{EntryKind::File, std::move(*Digest), Mode};
}

Expected<std::optional<Entry>> Tree::look(StringRef Path) {
  for (size_t End = Path.find('/');; End = Path.find('/', End + 1)) {
    StringRef Step = Path.take_front(End);
    if (End != StringRef::npos && RealFolders.contains(Step))
      continue;
    sys::fs::file_status Status;
    std::error_code Failed = sys::fs::status(full(Step), Status, /*follow=*/false);
    if (Failed == std::errc::no_such_file_or_directory || Gone.contains(Step))
      return std::nullopt;
    if (Failed)
      return errorCodeToError(Failed);
    if (End == StringRef::npos)
      return describe(full(Path), Status);
    if (!sys::fs::is_directory(Status))
      return createStringError("'" + full(Step) + "' is " +
                               (sys::fs::is_symlink_file(Status) ? "a link" : "not a folder") +
                               "; move it away");
    RealFolders.insert(Step);
  }
}

static Error writeContent(const std::string &Path, const Content &New, const WriteOptions &How) {
  if (!New.CopyOf.empty())
    return copyFile(New.CopyOf, Path, How);
  if (New.Is.Kind == EntryKind::File)
    return writeFile(Path, New.Text, How);
  if (New.Is.Kind == EntryKind::Link)
    return writeLink(Path, New.Text, How.Staging);
  return errorCodeToError(sys::fs::create_directories(Path, true, sys::fs::all_all));
}

bool Tree::write(StringRef Path, const Content &New, WriteOptions How) {
  How.Mode = New.Is.Mode;
  if (Error Bad = DryRun ? Error::success() : writeContent(full(Path), New, How)) {
    reportCannotWrite(Path, std::move(Bad));
    return false;
  }
  Done.Written.push_back(Path.str());
  return true;
}

bool Tree::remove(StringRef Path) {
  if (DryRun) {
    Gone.insert(Path);
  } else if (std::error_code Failed = sys::fs::remove(full(Path))) {
    reportCannotWrite(Path, errorCodeToError(Failed));
    return false;
  } else {
    removeEmptyFolders(Folder, Path);
    RealFolders.clear();
  }
  Done.Removed.push_back(Path.str());
  return true;
}

void Tree::report(Severity Level, Rule Id, StringRef Path, const Twine &Message) {
  Done.Diagnostics.push_back(Diagnostic::about(Level, Id, full(Path), Message));
}

void Tree::reportCannotWrite(StringRef Path, Error Cause) {
  report(Severity::Failure, Rule::UnwritableFile, Path,
         "cannot write: " + causeOf(std::move(Cause)));
}

void Tree::reportForeign(StringRef Path) {
  report(Severity::Failure, Rule::ForeignFile, Path,
         "hipshift did not write this, and leaves it; move it away to get the ported file");
}

bool Tree::reportConflict(StringRef Path, StringRef Text) {
  std::optional<unsigned> Line = findConflict(Text);
  if (Line)
    report(Severity::Failure, Rule::MergeConflict, (Path + ":" + utostr(*Line) + ":1").str(),
           "a hand edit and hipshift changed the same lines; both are kept between markers, so "
           "resolve them");
  return Line.has_value();
}

} // namespace hipshift
