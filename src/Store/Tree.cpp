#include "Tree.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Store/Merge.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>
#include <unistd.h>

using namespace llvm;

namespace hipshift {

Content Content::of(EntryKind Kind, std::shared_ptr<MemoryBuffer> Buffer, unsigned Mode) {
  std::string Digest = digestOf(Buffer->getBuffer());
  return {{Kind, std::move(Digest), Mode}, std::move(Buffer)};
}

Content Content::copyOf(EntryKind Kind, StringRef Text, unsigned Mode) {
  return of(Kind, MemoryBuffer::getMemBufferCopy(Text), Mode);
}

std::string Tree::full(StringRef Path) const {
  return Folder == "." ? Path.str() : (StringRef(Folder).rtrim('/') + "/" + Path).str();
}

static Expected<std::optional<Content>> readContent(const std::string &Path,
                                                    const sys::fs::file_status &Status) {
  unsigned Mode = Status.permissions() & sys::fs::all_all;
  if (sys::fs::is_directory(Status))
    return Content::copyOf(EntryKind::Folder, "", Mode);
  if (sys::fs::is_symlink_file(Status)) {
    std::error_code Failed;
    std::string Target = std::filesystem::read_symlink(Path, Failed).string();
    if (Failed)
      return errorCodeToError(Failed);
    return Content::copyOf(EntryKind::Link, Target, Mode);
  }
  if (!sys::fs::is_regular_file(Status))
    return createStringError("a pipe, socket or device is in the way");
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  return Content::of(EntryKind::File, std::move(*Buffer), Mode);
}

Expected<std::optional<Content>> Tree::look(StringRef Path) {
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
      return readContent(full(Path), Status);
    if (!sys::fs::is_directory(Status))
      return createStringError("'" + full(Step) + "' is " +
                               (sys::fs::is_symlink_file(Status) ? "a link" : "not a folder") +
                               "; move it away");
    RealFolders.insert(Step);
  }
}

static Error writeContent(const std::string &Path, const Content &New, const WriteOptions &How) {
  if (New.Is.Kind == EntryKind::File)
    return writeFile(Path, New.text(), How);
  if (New.Is.Kind == EntryKind::Link)
    return writeLink(Path, New.text(), How.Staging);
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
    // A folder that still holds anything refuses to go.
    StringRef Parent = sys::path::parent_path(Path);
    while (!Parent.empty() && rmdir(full(Parent).c_str()) == 0)
      Parent = sys::path::parent_path(Parent);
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
