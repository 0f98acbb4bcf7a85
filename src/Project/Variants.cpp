#include "Variants.h"
#include "hipshift/Mappings/Dialect.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace hipshift {

/// Does a word that begins or ends the macro's name stand beside `##`?
static bool mayPaste(const ScannedFile &Scan, StringRef Macro) {
  return any_of(seq<size_t>(1, Macro.size()), [&](size_t Cut) {
    return any_of(Scan.find(Macro.take_front(Cut)),
                  [&](uint32_t Index) { return Scan.is(Index + 1, "##"); }) ||
           any_of(Scan.find(Macro.drop_front(Cut)),
                  [&](uint32_t Index) { return Scan.is(Index - 1, "##"); });
  });
}

const DenseSet<FileId> &VariantMerger::readersOf(StringRef Macro) {
  auto [Known, IsNew] = Readers.try_emplace(Macro);
  if (IsNew)
    for (const Source &In : Code.Sources)
      if (In.Scan.mentions({Macro}) || (Macro == "NDEBUG" && In.Scan.mentions({"assert"})) ||
          mayPaste(In.Scan, Macro))
        Known->second.insert(In.id());
  return Known->second;
}

bool VariantMerger::mayRead(const ProjectUnit &Way, StringRef Macro) {
  const DenseSet<FileId> &Files = readersOf(Macro);
  return (Way.Built && Macro != "NDEBUG" && configuresSystemHeaders(Macro)) ||
         any_of(Way.Closure, [&](FileId Id) { return Files.contains(Id); }) ||
         any_of(Way.Flags.Defines,
                [&](StringRef Other) { return Other.split('=').second.contains(Macro); });
}

/// Such a header may test any macro, and may be found in any folder.
bool VariantMerger::includesForeignHeaders(const ProjectUnit &Way) const {
  auto IsForeign = [&](StringRef Header) {
    return !findSystemHeader(Header) && !Tables.findHeader(Header);
  };
  auto ComputesAnInclude = [&](FileId Id) {
    const ScannedFile &Scan = Code[Id].Scan;
    return any_of(Scan.Directives, [&](const Directive &Line) {
      return Line.Kind == DirectiveKind::Include && Scan.isWord(Line.operands().First);
    });
  };
  return any_of(Way.ExternalHeaders, IsForeign) || any_of(Way.Closure, ComputesAnInclude);
}

bool VariantMerger::isSame(const ProjectUnit &Known, const ProjectUnit &New) {
  const CompileFlags &A = Known.Flags;
  const CompileFlags &B = New.Flags;
  if (Known.Lang != New.Lang || A.Standard != B.Standard || A.ForcedIncludes != B.ForcedIncludes ||
      Known.Closure != New.Closure)
    return false;
  std::set<StringRef> First(A.Defines.begin(), A.Defines.end());
  std::set<StringRef> Second(B.Defines.begin(), B.Defines.end());
  std::vector<StringRef> Unshared;
  std::set_symmetric_difference(First.begin(), First.end(), Second.begin(), Second.end(),
                                std::back_inserter(Unshared));
  if (Unshared.empty() && A.IncludeFolders == B.IncludeFolders)
    return true;
  // An option is worth a check only for what it does to the project's own text.
  if (New.Built && includesForeignHeaders(New))
    return false;
  return none_of(Unshared, [&](StringRef Define) {
    return mayRead(New, Define.take_until([](char Next) { return Next == '=' || Next == '('; }));
  });
}

ProjectUnit VariantMerger::merge(std::vector<ProjectUnit> Ways) {
  ProjectUnit All = Ways.front();
  SetVector<FileId> Closure(All.Closure.begin(), All.Closure.end());
  std::vector<const ProjectUnit *> Distinct;
  for (const ProjectUnit &Way : Ways) {
    size_t Index =
        find_if(Distinct, [&](const ProjectUnit *Known) { return isSame(*Known, Way); }) -
        Distinct.begin();
    if (Index == MostVariants) {
      All.HasMoreVariants |= Way.Built;
      continue;
    }
    if (Index == Distinct.size()) {
      Distinct.push_back(&Way);
      All.Variants.push_back({Way.Lang, Way.Flags, Way.InferredFolders, Way.Built, {}});
      Closure.insert_range(Way.Closure);
    }
    UnitVariant &Own = All.Variants[Index];
    if (!Own.Built && !Way.Setting.empty() && !is_contained(Own.Settings, Way.Setting))
      Own.Settings.push_back(Way.Setting);
    if (Way.Built != All.Built)
      continue;
    Own.Flags.WarningsAreErrors |= Way.Flags.WarningsAreErrors;
    for (const std::string &Warning : Way.Flags.Warnings)
      if (!is_contained(Own.Flags.Warnings, Warning))
        Own.Flags.Warnings.push_back(Warning);
    All.ExternalHeaders.insert(Way.ExternalHeaders.begin(), Way.ExternalHeaders.end());
    All.Libraries.insert_range(Way.Libraries);
    for (const std::string &Folder : Way.InferredFolders)
      if (!is_contained(All.InferredFolders, Folder))
        All.InferredFolders.push_back(Folder);
  }
  All.Closure.assign(Closure.begin(), Closure.end());
  return All;
}

} // namespace hipshift
