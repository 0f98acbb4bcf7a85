// Keeps the rules' findings to the text that they matter in.

#include "Coverage.h"
#include "Stages.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {

void keepToSharedText(const RuleContext &Context, Findings &Out) {
  erase_if(Out.Changes, [&](const Change &Each) {
    return Each.Edits.empty() || !Context.isShared(Each.Edits.front().Where);
  });
  erase_if(Out.Diagnostics, [&](const Diagnostic &Each) {
    return Each.Where.valid() && !Context.isShared(Each.Where);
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
  for (const Diagnostic &Each : Errors.drop_front().take_front(MostNotes))
    Made.note(Each.Where, Each.Message);
}

/// Takes out those about files that no build could be meant to compile, as the unused parts of a
/// folder of helpers beside the project: no folder above them holds a build file.
static void keepToBuildFolders(const FileSet &Files, std::vector<Diagnostic> &Errors) {
  StringSet<> Folders;
  for (const File &Each : Files)
    if (Each.Kind == FileKind::Makefile || Each.Kind == FileKind::OtherBuild ||
        sys::path::filename(Each.Path) == "CMakeLists.txt")
      Folders.insert(sys::path::parent_path(Each.Path));
  erase_if(Errors, [&](const Diagnostic &Each) {
    StringRef Path = Files[Each.Where.File].Path;
    // A CUDA source may be one that the build's reader missed.
    if (Files[Each.Where.File].Kind == FileKind::CudaSource)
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
  for (Diagnostic &Each : std::exchange(Out.Diagnostics, {})) {
    if (Each.Where.valid() && Context.Covered.isAllowed(Each.Where, Each.Id))
      continue;
    const Source *In = Context.Code.find(Each.Where.File);
    if (!In || Each.Id == Rule::CompileError || Each.Id == Rule::ArmGivesWay ||
        Context.isCompiled(Each.Where)) {
      if (Each.Id != Rule::UnsupportedLibrary ||
          Libraries.emplace(Each.Where.File, Each.Message).second)
        Out.Diagnostics.push_back(std::move(Each));
    } else if (Each.Level == Severity::Error &&
               Context.Covered.mayBeCompiled(*In, Each.Where.Begin)) {
      (In->InBuiltUnit ? InArms[In->id()] : InOtherFiles).push_back(std::move(Each));
    }
  }
  for (const auto &[Id, Errors] : InArms)
    summarise(Errors, "code of this file that the build does not compile", Out);
  if (!InOtherFiles.empty())
    keepToBuildFolders(Context.Files, InOtherFiles);
  summarise(InOtherFiles, "files that the build does not compile", Out);
}

} // namespace hipshift
