// Fills the build model from what Makefiles and scripts would run.

#include "Build/Make/Make.h"
#include "Build/Make/Scripts.h"
#include "Evaluation.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {
using namespace make;

static bool sameMeaning(const Unit &A, const Unit &B) {
  auto Key = [](const Unit &Each) {
    const CompileFlags &Flags = Each.Flags;
    return std::tie(Each.Lang, Flags.IncludeFolders, Flags.ForcedIncludes, Flags.Defines,
                    Flags.Standard);
  };
  return Key(A) == Key(B);
}

/// A default goal gives every form in which it compiles a file. Other targets only fill gaps.
static void addUnits(ArrayRef<Evaluation> Runs, BuildModel &Model) {
  std::map<FileId, std::vector<size_t>> Known;
  for (auto [Index, Each] : enumerate(Model.Units))
    Known[Each.File].push_back(Index);
  std::set<FileId> OfOtherBuilds(make_first_range(Known).begin(), make_first_range(Known).end());
  for (bool Default : {true, false})
    for (const Evaluation &Run : Runs)
      for (const Invocation &Each : Run.Invocations)
        for (const Unit &New : Each.Units) {
          std::vector<size_t> &Forms = Known[New.File];
          auto Same = [&](size_t Index) { return sameMeaning(Model.Units[Index], New); };
          if (Each.InDefaultGoal != Default || OfOtherBuilds.count(New.File) ||
              (Default ? any_of(Forms, Same) : !Forms.empty()))
            continue;
          Forms.push_back(Model.Units.size());
          Model.Units.push_back(New);
        }
}

static TargetKind kindOf(const Invocation &Link) {
  if (Link.Tool == Program::Archiver || StringRef(Link.Line.Output).ends_with(".a"))
    return TargetKind::StaticLibrary;
  return Link.Line.Shared ? TargetKind::SharedLibrary : TargetKind::Executable;
}

/// Does a program list sources in a way that the evaluation cannot follow?
static bool hidesSources(const Tree &Project, const Evaluation &Run) {
  bool Hides = Run.MissesAnInclude;
  StringRef Folder = sys::path::parent_path(Project.files()[Run.Entry].Path);
  for (FileId Id : Run.Makefiles) {
    const Syntax &Text = Project.makefiles().at(Id);
    for (const Statement &Next : Text.Error ? ArrayRef<Statement>() : ArrayRef(Text.Statements)) {
      std::string Name = Next.Name.lower();
      if (none_of(std::array{"src", "source", "obj", "file"},
                  [&](StringRef Part) { return StringRef(Name).contains(Part); }))
        continue;
      forAllReferences(Next.Value, [&](const Reference &Ref) {
        Hides |= Ref.Function == "shell" && Project.answer(Folder, Ref.Arguments[0]).empty();
      });
    }
  }
  return Hides;
}

/// Marks nvcc's units if no program writes a header, names a folder or wraps the host compiler.
static void markKnownFolders(const FileSet &Files, Evaluation &Run) {
  bool AsksPrograms = any_of(Run.Makefiles, [&](FileId Id) {
    return any_of(std::array{"shell", "`", "!=", "-ccbin", "-compiler-bindir"},
                  [&](StringRef Sign) { return StringRef(Files[Id].Text).contains(Sign); });
  });
  if (AsksPrograms || Run.MissesAnInclude || Run.RunsUnknownPrograms)
    return;
  for (Invocation &Each : Run.Invocations)
    for (Unit &Source : Each.Units)
      Source.Flags.FoldersAreKnown = Each.Tool == Program::Nvcc && Each.InDefaultGoal;
}

static void addTargets(const Evaluation &Run, bool HidesSources, BuildModel &Model) {
  std::map<size_t, size_t> TargetOf;
  std::set<std::string> Outputs;
  for (auto [Index, Link] : enumerate(Run.Invocations)) {
    if (!Link.Line.Links || Link.Line.DeviceLinkOnly || Link.Line.Inputs.empty() ||
        StringRef(Link.Line.Output).ends_with(".o") || !Outputs.insert(Link.Line.Output).second)
      continue;
    Target New{sys::path::filename(Link.Line.Output).str(), kindOf(Link), Link.Where, {}, {}};
    std::set<size_t> Seen;
    for (SmallVector<size_t> Pending{Index}; !Pending.empty();) {
      size_t Next = Pending.pop_back_val();
      const Invocation &Part = Run.Invocations[Next];
      if (!Seen.insert(Next).second)
        continue;
      if (TargetOf.count(Next)) {
        New.Links.push_back(TargetOf[Next]);
        continue;
      }
      for (const Unit &Source : Part.Units)
        New.Sources.push_back(Source.File);
      New.AsksForRdc |= Part.Line.Rdc;
      // An archive that several commands fill is known only in part.
      New.Complete &= Part.InputsAreKnown && !(Next != Index && Part.Tool == Program::Archiver);
      append_range(Pending, Part.Inputs);
    }
    New.Complete &= !HidesSources;
    llvm::sort(New.Sources);
    New.Sources.erase(llvm::unique(New.Sources), New.Sources.end());
    TargetOf[Index] = Model.Targets.size();
    Model.Targets.push_back(std::move(New));
  }
}

std::vector<Evaluation> make::readMake(const Tree &Project, const Mappings &Tables,
                                       BuildModel &Model) {
  const FileSet &Files = Project.files();
  std::vector<Evaluation> Runs = evaluateAll(Project, Tables);
  for (Evaluation &Run : Runs) {
    markKnownFolders(Files, Run);
    for (const auto &[Path, Source] : Run.Copied)
      if (sys::path::filename(Path) != sys::path::filename(Files[Source].Path))
        Model.Configured.push_back({Source, Path});
    addTargets(Run, hidesSources(Project, Run), Model);
  }
  size_t OfMakefiles = Runs.size();
  for (const File &Each : Files)
    if (Each.Kind == FileKind::ShellScript)
      Runs.emplace_back().Invocations = readScript(Project, Tables, Each);
  addUnits(Runs, Model);
  Runs.resize(OfMakefiles);
  return Runs;
}

} // namespace hipshift
