#include "Programs.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {
namespace {

/// The definitions of one symbol, by the folders that hold their units.
class Neighbours {
public:
  Neighbours(const LinkInputs &In, const Definitions &Offered) : Files(In.Files) {
    for (const SymbolDefined *Definition : Offered)
      if (!In.Mains.count(Definition->Unit))
        forEachFolder(Definition->Unit, [&](StringRef Folder, size_t Steps) {
          Candidate &Known = Below.try_emplace(Folder, Steps, Definition).first->second;
          Known = std::min(Known, {Steps, Definition});
        });
  }

  /// The one that the fewest steps through folders lead to. Null if there is none.
  const SymbolDefined *nearestTo(FileId Unit) const {
    Candidate Best{SIZE_MAX, nullptr};
    forEachFolder(Unit, [&](StringRef Folder, size_t Steps) {
      if (auto Found = Below.find(Folder); Found != Below.end())
        Best = std::min(Best, {Steps + Found->second.first, Found->second.second});
    });
    return Best.second;
  }

private:
  using Candidate = std::pair<size_t, const SymbolDefined *>;

  void forEachFolder(FileId Unit, function_ref<void(StringRef, size_t)> Visit) const {
    size_t Steps = 0;
    for (StringRef Path = Files[Unit].Path; !Path.empty();)
      Visit(Path = sys::path::parent_path(Path), Steps++);
  }

  const FileSet &Files;
  std::map<StringRef, Candidate> Below; ///< The shallowest below each folder, with its depth.
};

std::vector<FileId> closureOf(FileId First, const std::map<FileId, UnitSet> &Calls) {
  SetVector<FileId> Found;
  Found.insert(First);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    if (auto Called = Calls.find(Found[Next]); Called != Calls.end())
      Found.insert_range(Called->second);
  return {Found.begin(), Found.end()};
}

Program programOf(ArrayRef<Target> Targets, size_t Index) {
  const Target &Own = Targets[Index];
  Program Result;
  Result.Name = Own.Name;
  Result.IsExecutable = Own.Kind == TargetKind::Executable;
  Result.IsReal = Result.Complete = true;
  // Each target is reached with the set that its units go into.
  SetVector<std::pair<size_t, UnitSet *>> Reached;
  Reached.insert({Index, &Result.Objects});
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    auto [At, Into] = Reached[Next];
    Into->insert(Targets[At].Sources.begin(), Targets[At].Sources.end());
    Result.Complete &= Targets[At].Complete;
    for (size_t Linked : Targets[At].Links) {
      TargetKind Kind = Targets[Linked].Kind;
      bool Apart = Into == &Result.Shared || Kind == TargetKind::SharedLibrary ||
                   Kind == TargetKind::Executable;
      // The objects of a library that is linked through another may be inside that other.
      bool Direct = Kind == TargetKind::ObjectLibrary && At == Index && Own.Links.size() == 1;
      Reached.insert({Linked, Apart ? &Result.Shared : Direct ? &Result.Objects : &Result.Units});
    }
  }
  Result.Units.insert(Result.Objects.begin(), Result.Objects.end());
  return Result;
}

} // namespace

std::map<FileId, UnitSet> findCalls(const LinkInputs &In, const SymbolTable &Symbols) {
  std::map<FileId, UnitSet> Calls;
  std::map<const Definitions *, Neighbours> BySymbol;
  for (FileId Unit : In.Units)
    for (const SymbolNeeded *Need : Symbols.needsOf(Unit)) {
      const Definitions &Offered = Symbols.definitionsOf(*Need);
      if (const SymbolDefined *Nearest =
              BySymbol.try_emplace(&Offered, In, Offered).first->second.nearestTo(Unit))
        Calls[Unit].insert(Nearest->Unit);
    }
  return Calls;
}

std::vector<Target> targetsOf(const LinkInputs &In, const std::map<FileId, UnitSet> &Calls) {
  if (!In.GeneratesBuild)
    return In.Targets;
  std::vector<Target> Targets;
  for (FileId Main : In.Mains) {
    Target &New = Targets.emplace_back();
    New.Name = sys::path::stem(In.Files[Main].Path).str();
    New.Sources = In.Mains.size() == 1 ? std::vector(In.Units.begin(), In.Units.end())
                                       : closureOf(Main, Calls);
    New.Complete = true;
  }
  return Targets;
}

std::vector<Program> programsOf(const LinkInputs &In, ArrayRef<Target> Targets,
                                const std::map<FileId, UnitSet> &Calls,
                                const SymbolTable &Symbols) {
  // A host unit defines no device symbol, and may not have been parsed.
  auto AreKnown = [&](const UnitSet &Units) {
    return all_of(Units, [&](FileId Unit) {
      return Symbols.isKnown(Unit) || (In.Units.count(Unit) && !In.HipUnits.count(Unit));
    });
  };
  bool MayLackUnits = In.GeneratesBuild && !AreKnown(In.Units);
  std::vector<Program> Programs;
  UnitSet Placed;
  for (auto [Index, Built] : enumerate(Targets)) {
    if (Built.Kind != TargetKind::Executable && Built.Kind != TargetKind::SharedLibrary)
      continue;
    Program &New = Programs.emplace_back(programOf(Targets, Index));
    New.Complete &= AreKnown(New.Units) && AreKnown(New.Shared) && !MayLackUnits;
    Placed.insert(New.Units.begin(), New.Units.end());
  }
  for (FileId Unit : In.Units) {
    if (Placed.count(Unit))
      continue;
    std::vector<FileId> Reached = closureOf(Unit, Calls);
    Programs.emplace_back().Units.insert(Reached.begin(), Reached.end());
  }
  return Programs;
}

} // namespace hipshift
