#include "Regions.h"
#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Project/Discover.h"
#include "hipshift/Project/PythonEnvironment.h"
#include "hipshift/Scan/Condition.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hipshift {
namespace {

bool namesHip(StringRef Macro) {
  return any_of(split(Macro, '_'), [](StringRef Part) {
    return Part.equals_insensitive("HIP") || Part.equals_insensitive("ROCM") || Part == "AMD" ||
           Part == "AMDGPU";
  });
}

bool isHipHeader(StringRef Name) { return Name.starts_with("hip/"); }

/// Does the arm include a header of HIP's, or one of the project's that is named for it, or call
/// HIP?
bool holdsHipCode(const ScannedFile &Scan, const Arm &Each) {
  TokenRange Body = Scan.tokensIn(Each.Body);
  for (uint32_t Index = Body.First; Index < Body.End; ++Index) {
    StringRef Text = Scan.text(Index);
    if (Text.size() > 3 && Text.starts_with("hip") && isUpper(Text[3]))
      return true;
  }
  return any_of(Scan.Includes, [&](const Include &Line) {
    return Each.Body.contains(Line.Where) &&
           (isHipHeader(Line.Name) || sys::path::stem(Line.Name) == "hip");
  });
}

TokenRange conditionOf(const ScannedFile &Scan, uint32_t Index) {
  return Scan.Directives[Scan.Arms[Index].Directive].operands();
}

/// A switch is a macro named for HIP without which some arm of HIP code is never taken.
void findSwitches(const ScannedFile &Scan, std::set<std::string> &Switches) {
  for (uint32_t Index = 0; Index < Scan.Arms.size(); ++Index) {
    TokenRange Condition = conditionOf(Scan, Scan.Arms[Index].First);
    if (!conditionOf(Scan, Index).empty())
      Condition = conditionOf(Scan, Index);
    for (uint32_t Word = Condition.First; Word < Condition.End; ++Word) {
      StringRef Name = Scan.text(Word);
      if (!namesHip(Name) || findGuard(Name) || Name.starts_with("HIP_") || Name.starts_with("__"))
        continue;
      auto TakenIf = [&](MacroState State) {
        return armIsTaken(Scan, Index, [&](StringRef Macro) {
          return Macro == Name ? State : MacroState::undefined();
        });
      };
      if (TakenIf({true, 1}) == true && TakenIf(MacroState::undefined()) == false &&
          holdsHipCode(Scan, Scan.Arms[Index]))
        Switches.insert(Name.str());
    }
  }
}

class Classifier {
public:
  explicit Classifier(const std::set<std::string> &Switches) : Switches(Switches) {}

  void classify(Source &Each) const {
    const ScannedFile &Scan = Each.Scan;
    for (uint32_t Index = 0; Index < Scan.Arms.size(); ++Index) {
      const Arm &Own = Scan.Arms[Index];
      Each.KnowsHip.push_back(Own.First == Index ? chainKnowsHip(Scan, Index)
                                                 : Each.KnowsHip[Own.First]);
      Region Around = Own.Parent == None ? Region::Shared : Each.Regions[Own.Parent];
      Each.Regions.push_back(
          Around == Region::Shared && Each.KnowsHip[Index] ? regionOf(Scan, Index) : Around);
    }
  }

private:
  bool isSwitch(StringRef Macro) const { return !Switches.empty() && Switches.count(Macro.str()); }

  bool chainKnowsHip(const ScannedFile &Scan, uint32_t First) const {
    for (uint32_t Index = First; Index != None; Index = Scan.Arms[Index].Next) {
      TokenRange Condition = conditionOf(Scan, Index);
      for (uint32_t Word = Condition.First; Word < Condition.End; ++Word)
        if (const GuardRow *Guard = findGuard(Scan.text(Word));
            Guard ? Guard->isHips() : isSwitch(Scan.text(Word)))
          return true;
    }
    return false;
  }

  MacroState onAmd(StringRef Macro) const {
    const GuardRow *Guard = findGuard(Macro);
    if (Guard ? Guard->Role == GuardRole::Hip : isSwitch(Macro))
      return {true, Macro.contains("VERSION") ? std::nullopt : std::optional<int64_t>(1)};
    return Guard && Guard->Role != GuardRole::HipMaybe && Guard->Role != GuardRole::Absent
               ? MacroState::undefined()
               : MacroState();
  }

  MacroState onNvidia(StringRef Macro) const {
    const GuardRow *Guard = findGuard(Macro);
    if (Guard ? Guard->Role == GuardRole::Hip || Guard->Role == GuardRole::HipMaybe
              : isSwitch(Macro))
      return MacroState::undefined();
    return {};
  }

  Region regionOf(const ScannedFile &Scan, uint32_t Index) const {
    bool Amd = armIsTaken(Scan, Index, [&](StringRef M) { return onAmd(M); }) != false;
    bool Nvidia = armIsTaken(Scan, Index, [&](StringRef M) { return onNvidia(M); }) != false;
    if (Amd == Nvidia)
      return Region::Shared;
    return Amd ? Region::HipOnly : Region::NvidiaOnly;
  }

  const std::set<std::string> &Switches;
};

} // namespace

void classifyArms(Project &Code) {
  for (const Source &Each : Code.Sources)
    findSwitches(Each.Scan, Code.HipSwitches);
  // Such arms are written for PyTorch's hipify, and for warps as wide as the wavefront.
  if (usesTorch(Code))
    Code.HipSwitches.erase(TorchRocmMacro.str());
  for (Source &Each : Code.Sources)
    Classifier(Code.HipSwitches).classify(Each);
}

bool aliasesCudaForHip(const Source &Each, const Mappings &Tables) {
  const ScannedFile &Scan = Each.Scan;
  return any_of(Scan.Macros, [&](const Macro &Defined) {
    const NameRow *Row = Tables.findName(Scan.text(Defined.Name));
    return Row && Row->Name.starts_with("cuda") && Scan.is(Defined.Body.First, Row->Target) &&
           Each.regionAt(Scan.Tokens[Defined.Name].Begin) == Region::HipOnly;
  });
}

bool isAlreadyHip(const Source &Each, const Mappings &Tables) {
  const ScannedFile &Scan = Each.Scan;
  // What hipshift ported keeps CUDA's meaning, and so does code that is added to it later.
  if (Each.file().WasPorted ||
      any_of(Scan.Includes, [](const Include &Line) { return isSupportHeader(Line.Name); }))
    return false;
  if (none_of(Scan.Includes, [&](const Include &Line) {
        return isHipHeader(Line.Name) && Scan.conditionAt(Line.Where.Begin) == None;
      }))
    return false;
  for (const Include &Line : Scan.Includes)
    if (Line.Name.starts_with("cu") && Tables.findHeader(Line.Name) && Line.Angled &&
        Each.regionAt(Line.Where.Begin) == Region::Shared)
      return false;
  for (uint32_t Index = 0; Index < Scan.size(); ++Index) {
    StringRef Text = Scan.text(Index);
    bool Unported = Text.starts_with_insensitive("cu") || Text.starts_with("__CUDA") ||
                    (Text.starts_with("__") && Text.ends_with("_sync"));
    if (Unported && (Tables.findName(Text) || findGuard(Text)) &&
        Each.regionAt(Scan.Tokens[Index].Begin) == Region::Shared)
      return false;
  }
  return true;
}

} // namespace hipshift
