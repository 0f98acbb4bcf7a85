// Keeps the rules' findings to the text that they matter in.

#include "Coverage.h"
#include "Stages.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

void keepToSharedText(const RuleContext &Context, Findings &Out) {
  erase_if(Out.Changes, [&](const Change &Made) {
    return Made.Edits.empty() || !Context.isShared(Made.Edits.front().Where);
  });
  erase_if(Out.Diagnostics, [&](const Diagnostic &Said) {
    return Said.Where.valid() && !Context.isShared(Said.Where);
  });
}

/// One warning stands for all the errors of a group, and has the first few as notes.
static void summarise(ArrayRef<Diagnostic> Errors, StringRef What, Findings &Out) {
  constexpr size_t MostNotes = 3;
  if (Errors.empty())
    return;
  Diagnostic &Made =
      Out.warning(Rule::UnbuiltCode, Errors.front().Where,
                  What + " would need manual work in " + Twine(Errors.size()) +
                      (Errors.size() == 1 ? " place" : " places") + ": " + Errors.front().Message);
  for (const Diagnostic &Said : Errors.drop_front().take_front(MostNotes))
    Made.note(Said.Where, Said.Message);
}

/// Takes out those about files that no build could be meant to compile, as the unused parts of a
/// folder of helpers beside the project: no folder above them holds a build file.
static void keepToBuildFolders(const FileSet &Files, std::vector<Diagnostic> &Errors) {
  StringSet<> Folders;
  for (const File &Other : Files)
    if (Other.Kind == FileKind::Makefile || Other.Kind == FileKind::OtherBuild ||
        sys::path::filename(Other.Path) == "CMakeLists.txt")
      Folders.insert(sys::path::parent_path(Other.Path));
  erase_if(Errors, [&](const Diagnostic &Said) {
    StringRef Path = Files[Said.Where.File].Path;
    // A CUDA source may be one that the build's reader missed.
    if (Files[Said.Where.File].Kind == FileKind::CudaSource)
      return false;
    while (!Path.empty() && !Folders.contains(Path))
      Path = sys::path::parent_path(Path);
    return !Folders.empty() && !Folders.contains(Path);
  });
}

void softenUnbuilt(const RuleContext &Context, Findings &Out) {
  sortDiagnostics(Out.Diagnostics);
  std::map<FileId, std::vector<Diagnostic>> InArms;
  std::vector<Diagnostic> InOtherFiles;
  std::set<std::pair<FileId, std::string>> Libraries;
  for (Diagnostic &Said : std::exchange(Out.Diagnostics, {})) {
    if (Said.Where.valid() && Context.Covered.isAllowed(Said.Where, Said.Id))
      continue;
    const Source *In = Context.Code.find(Said.Where.File);
    if (!In || Said.Id == Rule::CompileError || Said.Id == Rule::ArmGivesWay ||
        Context.isCompiled(Said.Where)) {
      if (Said.Id != Rule::UnsupportedLibrary ||
          Libraries.emplace(Said.Where.File, Said.Message).second)
        Out.Diagnostics.push_back(std::move(Said));
    } else if (Said.Level == Severity::Error &&
               Context.Covered.mayBeCompiled(*In, Said.Where.Begin)) {
      (In->InBuiltUnit ? InArms[In->id()] : InOtherFiles).push_back(std::move(Said));
    }
  }
  for (const auto &[Id, Errors] : InArms)
    summarise(Errors, "code of this file that the build does not compile", Out);
  if (!InOtherFiles.empty())
    keepToBuildFolders(Context.Files, InOtherFiles);
  summarise(InOtherFiles, "files that the build does not compile", Out);
}

} // namespace hipshift
