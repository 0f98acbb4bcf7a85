// Support headers that change how a whole unit is compiled, and so go into its own source.

#include "Rules/Engine/Placement.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/NameGroups.h"

using namespace llvm;

namespace hipshift {

void registerDeviceCodeEarly(const RuleContext &Context, Findings &Out) {
  for (const EarlyDeviceUse &Use : Context.Facts.of<EarlyDeviceUse>())
    if (Use.Managed)
      Out.error(Rule::BeforeMain, Use.Where,
                "this runs before main and uses the GPU, which HIP cannot do in a file that has a "
                "__managed__ variable; construct it in main, or at its first use")
          .note(*Use.Managed, "this is the variable");
    else
      requireHeader(Out, Rule::BeforeMain, {Use.Unit, 0, 0}, "hipshift/before_main.h");
}

/// Is one of the types named, other than to make a pointer?
static bool holdsValueOf(const ScannedFile &Scan, NameGroup Types) {
  return any_of(Scan.findWords([&](StringRef Word) { return isIn(Types, Word); }),
                [&](uint32_t Name) { return !Scan.is(Name + 1, "*"); });
}

void alignHostTypes(const RuleContext &Context, Findings &Out) {
  constexpr StringLiteral Header = "hipshift/host_layout.h";
  std::map<std::pair<FileId, NameGroup>, bool> Holds;
  for (const ProjectUnit &Unit : Context.Code.Units) {
    const NameGroup Types =
        Unit.Lang == Language::C ? NameGroup::UnalignedInC : NameGroup::UnalignedInCxx;
    const Source &In = Context.Code[Unit.File];
    const auto HoldsValue = [&](FileId Id) {
      const auto [Entry, IsNew] = Holds.try_emplace({Id, Types});
      if (IsNew)
        Entry->second = !Context.Code[Id].Visible.empty() && holdsValueOf(Context.scan(Id), Types);
      return Entry->second;
    };
    if (Unit.Lang == Language::Hip || none_of(Unit.Closure, HoldsValue) ||
        any_of(In.Scan.Includes, [&](const Include &Line) { return Line.Name.ends_with(Header); }))
      continue;
    Out.change(Rule::HostLayout, ChangeKind::Portable,
               {includeAt(Context, In, includePoint(In, None, /*AfterSystem=*/false), Header)})
        .needs(Header);
  }
}

} // namespace hipshift
