#include "NameFinder.h"
#include "Rules/Engine/Coverage.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

bool looksLikeCuda(StringRef Name) {
  constexpr size_t ShortestTelling = 6;
  return Name.size() >= ShortestTelling &&
         (Name.contains_insensitive("cuda") ||
          any_of(ArrayRef<StringRef>{"cu", "CU", "nv", "NV", "nccl", "__", "make_cu"},
                 [&](StringRef Prefix) { return Name.starts_with(Prefix); }));
}

bool NameFinder::renamesPlainly(const NameRow &Row) {
  return Row.State != Status::Unsupported && !Row.Target.empty() &&
         all_of(Row.Target, [](char C) { return isAlnum(C) || C == '_'; });
}

bool NameFinder::isToolkits(const Candidate &Mention, const FactSet &Facts, Stage Now,
                            RuleResult &Result) const {
  const NameUse &Use = Mention.Use;
  StringRef Word = Use.scan().text(Use.Tokens);
  auto Found = Claims.find(Word);
  if (Found == Claims.end())
    return true;
  const Claim &Own = Found->second;
  if (Own.AliasedForHip || is_contained(Own.Definitions, Use.span()))
    return false;
  // A row for a prefix only guesses whose a name is, and a project's `NVML_CHECK` is its own.
  if (Use.Row->Name.ends_with("*") && !Own.Definitions.empty())
    return false;
  bool GlobalOwn = Own.Global && !Own.BesideToolkit &&
                   (!Use.In->Visible.contains(Use.Row->Owner) || !renamesPlainly(*Use.Row));
  if (!Own.Contested && Own.Definitions.empty())
    return !GlobalOwn;

  Result.Uses[Use.In->id()].Questions.Names.insert(Word.str());
  bool Ours = any_of(Facts.at<OwnName>(Use.span()),
                     [&](const OwnName &Found) { return !Found.Global || !Own.BesideToolkit; });
  bool Theirs =
      !Facts.at<ToolkitName>(Use.span()).empty() || !Facts.at<UndeclaredName>(Use.span()).empty();
  if (Ours && Theirs && Use.Row->Target != Word && !Own.BesideToolkit)
    Result.Found.error(Rule::AmbiguousName, Use.span(),
                       "'" + Word +
                           "' is the project's own name in one use of this text and "
                           "CUDA's in another; rename the project's");
  if (Ours || Theirs)
    return !Ours;
  bool Expands = any_of(Own.Definitions, [&](Span Name) {
    return Now == Stage::Parsed ? !Facts.at<MacroUsed>(Name).empty()
                                : Code[Name.File].Scan.conditionAt(Name.Begin) == None;
  });
  // Where no unit includes the library, the project's macro is the only one of that name.
  Expands |= !Own.Definitions.empty() && Use.In->InBuiltUnit && !Use.Row->Owner->Implicit &&
             !Use.In->Visible.contains(Use.Row->Owner);
  if (Now == Stage::Draft || Expands || Mention.ByScopeOwn)
    return false;
  return Mention.Declared ? Own.BesideToolkit
                          : !GlobalOwn || Use.In->Visible.contains(Use.Row->Owner);
}

/// The type that the variable before a member is declared with, as far as tokens show.
StringRef NameFinder::typeOfObject(const NameUse &Use) const {
  const ScannedFile &Scan = Use.scan();
  uint32_t Object = postfixStart(Scan, Use.Tokens.First - 2);
  if (!Scan.isWord(Object))
    return {};
  auto [Known, IsNew] = Declarators.try_emplace({Scan.id(), Scan.text(Object)});
  if (IsNew)
    copy_if(Scan.find(Scan.text(Object)), std::back_inserter(Known->second),
            [&](uint32_t Index) { return isDeclared(Scan, Index); });
  const uint32_t *After = lower_bound(Known->second, Object);
  if (After == Known->second.begin())
    return {};
  uint32_t Index = After[-1];
  while (is_contained({"*", "&", "const"}, Scan.text(--Index)))
    ;
  return Scan.text(Index);
}

bool NameFinder::isProjectsMember(StringRef Name) const {
  const auto [Known, IsNew] = ProjectsMembers.try_emplace(Name);
  if (IsNew)
    Known->second = declaresMember(Code, Name);
  return Known->second;
}

void NameFinder::addField(NameUse Use, const FactSet &Facts, bool Untyped,
                          std::vector<NameUse> &Uses) const {
  ArrayRef<MemberAccess> Accesses = Facts.at<MemberAccess>(Use.span());
  bool Missing = !Facts.at<UndeclaredName>(Use.span()).empty();
  StringRef Member = Use.scan().text(Use.Tokens);
  StringRef Declared = typeOfObject(Use);
  // Several of CUDA's structures may be one in HIP, so the spelling of the type comes first.
  const NameRow *Spelled = Tables.findName((Declared + "." + Member).str());
  bool Direct = postfixStart(Use.scan(), Use.Tokens.First - 2) == Use.Tokens.First - 2;
  for (const NameRow *Row : Tables.findFields(Member)) {
    if (Spelled && Direct && Row != Spelled)
      continue;
    StringRef Type = Row->Name.split('.').first;
    const NameRow *Record = Tables.findName(Type);
    // HIP's structures carry suffixes for their layout, as in `hipDeviceProp_tR0600`.
    auto IsRecord = [&](const std::optional<std::string> &Name) {
      return Record && Name && !Record->Target.empty() &&
             (StringRef(*Name).starts_with(Record->Target) || Record->Target == *Name + "_t");
    };
    // Without its recipe a member has the wrong value, and nothing says so. If the project has no
    // member of that name, an object of unknown type can only be the toolkit's.
    bool CanOnlyBeToolkits =
        Untyped && Accesses.empty() && !Row->Recipe.empty() && !isProjectsMember(Member);
    if (CanOnlyBeToolkits ||
        any_of(Accesses, [&](const MemberAccess &Access) { return IsRecord(Access.Record); }) ||
        any_of(Facts.at<UndeclaredName>(Use.span()),
               [&](const UndeclaredName &Lacking) { return IsRecord(Lacking.Scope); }) ||
        ((Accesses.empty() || Missing) && Declared == Type)) {
      Use.Row = Row;
      Uses.push_back(Use);
      return;
    }
  }
}

std::vector<NameUse> NameFinder::find(const FactSet &Facts, Stage Now, const Coverage &Covered,
                                      RuleResult &Result) const {
  std::vector<NameUse> Uses;
  for (const Candidate &Mention : Candidates) {
    const NameUse &Use = Mention.Use;
    if (Covered.regionAt(Use.span()) == Region::NvidiaOnly)
      continue;
    if (Use.Row->Kind == NameKind::Field) {
      Result.Uses[Use.In->id()].Questions.Members.insert(Use.scan().text(Use.Tokens).str());
      addField(Use, Facts, Now != Stage::Draft && !Covered.types().contains(Use.span()), Uses);
    } else if (isToolkits(Mention, Facts, Now, Result)) {
      Uses.push_back(Use);
      if (Use.Row->Recipe.contains('~'))
        Result.Uses[Use.In->id()].Questions.Callees.insert(
            Use.Row->Target.substr(Use.Row->Target.rfind(':') + 1).str());
    }
  }
  return Uses;
}

} // namespace hipshift
