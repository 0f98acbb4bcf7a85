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

namespace {

/// How a file names the types of a group. A project that declares one for its host files does not
/// use HIP's there.
enum class TypeUse : uint8_t { NoValue, Value, OwnDeclaration };

TypeUse useOf(const ScannedFile &Scan, NameGroup Types) {
  TypeUse Strongest = TypeUse::NoValue;
  for (const uint32_t Name : Scan.findWords([&](StringRef Word) { return isIn(Types, Word); })) {
    if (Scan.is(Name + 1, ";") || (Scan.is(Name - 1, "struct") && Scan.is(Name + 1, "{")))
      return TypeUse::OwnDeclaration;
    if (!Scan.is(Name + 1, "*"))
      Strongest = TypeUse::Value;
  }
  return Strongest;
}

} // namespace

void alignHostTypes(const RuleContext &Context, Findings &Out) {
  constexpr StringLiteral Header = "hipshift/host_layout.h";
  std::map<std::pair<FileId, NameGroup>, TypeUse> Uses;
  for (const ProjectUnit &Unit : Context.Code.Units) {
    if (Unit.Lang == Language::Hip || Unit.Libraries.empty())
      continue;
    const NameGroup Types =
        Unit.Lang == Language::C ? NameGroup::UnalignedInC : NameGroup::UnalignedInCxx;
    TypeUse Strongest = TypeUse::NoValue;
    for (const FileId Id : Unit.Closure) {
      const auto [Entry, IsNew] = Uses.try_emplace({Id, Types});
      if (IsNew && !Context.Code[Id].Visible.empty())
        Entry->second = useOf(Context.scan(Id), Types);
      Strongest = std::max(Strongest, Entry->second);
    }
    const Source &In = Context.Code[Unit.File];
    if (Strongest == TypeUse::Value &&
        none_of(In.Scan.Includes, [&](const Include &Line) { return Line.Name.ends_with(Header); }))
      Out.change(Rule::HostLayout, ChangeKind::Portable,
                 {includeAt(Context, In, includePoint(In, None, /*AfterSystem=*/false), Header)})
          .needs(Header);
  }
}

} // namespace hipshift
