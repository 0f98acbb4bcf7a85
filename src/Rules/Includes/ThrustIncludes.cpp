// Includes the Thrust headers that a file relied on other headers to bring in. The parse shows only
// what its own ROCm release lacks, so they are found without it.

#include "Rules/Engine/Placement.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Dialect.h"

using namespace llvm;

namespace hipshift {

static bool isThrusts(StringRef Header) { return Header.starts_with("thrust/"); }

/// Does `thrust` mean the toolkit's here, not a copy or a stand-in that the project holds?
static bool usesToolkitsThrust(const RuleContext &Context, const ProjectUnit &Unit) {
  return any_of(Unit.ExternalHeaders,
                [](StringRef Header) { return isThrusts(Header) || Header.starts_with("cub/"); }) &&
         none_of(Unit.Closure, [&](FileId Id) {
           const Source &In = Context.Code[Id];
           return any_of(zip(In.Scan.Includes, In.Included), [](const auto &Resolved) {
             return isThrusts(std::get<0>(Resolved).Name) && std::get<1>(Resolved) != NoFile;
           });
         });
}

namespace {

/// How one file spells Thrust's names.
class Spellings {
public:
  explicit Spellings(const ScannedFile &Scan) : Scan(Scan) {
    for (uint32_t Index : Scan.find("thrust")) {
      if (!Scan.is(Index + 1, ";"))
        continue;
      Opened |= Scan.is(Index - 1, "namespace");
      if (Scan.is(Index - 1, "=") && Scan.is(Index - 3, "namespace"))
        Qualifiers.push_back(Scan.text(Index - 2));
    }
  }

  bool isThrustName(uint32_t Index) const {
    if (Scan.is(Index - 1, "::"))
      return is_contained(Qualifiers, Scan.text(Index - 2));
    return Opened && (Scan.is(Index + 1, "(") || Scan.is(Index + 1, "<")) &&
           !Scan.is(Index - 1, ".") && !Scan.is(Index - 1, "->") && !isDeclared(Scan, Index);
  }

private:
  const ScannedFile &Scan;
  SmallVector<StringRef> Qualifiers{"thrust"};
  bool Opened = false;
};

} // namespace

/// After the last Thrust include that is read whenever Use is: macros that configure Thrust have
/// been defined by then.
static std::optional<uint32_t> besideThrustIncludes(const ScannedFile &Scan, Span Use) {
  for (const Include &Line : reverse(Scan.Includes)) {
    uint32_t Arm = Scan.conditionAt(Line.Where.Begin);
    if (isThrusts(Line.Name) && Line.Where.Begin < Use.Begin &&
        (Arm == None || Scan.Arms[Arm].Body.contains(Use)))
      return Scan.Directives[Line.Directive].Lines.End;
  }
  return std::nullopt;
}

static void addToFile(const RuleContext &Context, const Source &In,
                      ArrayRef<const ProjectUnit *> Units, Findings &Out) {
  const ScannedFile &Scan = In.Scan;
  Spellings Names(Scan);
  // Each header that the file has gained, with the arm that holds it.
  std::vector<std::pair<StringRef, uint32_t>> Added;
  for (uint32_t Index : Scan.findWords([](StringRef Word) { return findThrustHeader(Word); })) {
    Span Use = Scan.span(Index);
    if (!Names.isThrustName(Index) || !Scan.inCode(Index) || !Context.isShared(Use))
      continue;
    const ThrustHeaderRow &Row = *findThrustHeader(Scan.text(Index));
    auto Provides = [&](StringRef Header) { return is_contained(Row.Providers, Header); };
    auto Serves = [&](const auto &Earlier) {
      return Provides(Earlier.first) &&
             (Earlier.second == None || Scan.Arms[Earlier.second].Body.contains(Use));
    };
    if (any_of(Added, Serves) || all_of(Units, [&](const ProjectUnit *Unit) {
          return any_of(Unit->ExternalHeaders, Provides);
        }))
      continue;
    if (std::optional<uint32_t> Point = besideThrustIncludes(Scan, Use)) {
      Out.change(Rule::ImpliedInclude, ChangeKind::Portable,
                 {includeAt(Context, In, *Point, Row.Header)});
      Added.emplace_back(Row.Header, Scan.conditionAt(*Point - 1));
    } else {
      requireHeader(Out, Rule::ImpliedInclude, Use, Row.Header);
    }
  }
}

void addThrustIncludes(const RuleContext &Context, Findings &Out) {
  std::map<FileId, std::vector<const ProjectUnit *>> UnitsOf;
  for (const ProjectUnit &Unit : Context.Code.Units)
    if (usesToolkitsThrust(Context, Unit))
      for (FileId Id : Unit.Closure)
        UnitsOf[Id].push_back(&Unit);
  for (const auto &[Id, Units] : UnitsOf)
    addToFile(Context, Context.Code[Id], Units, Out);
}

} // namespace hipshift
