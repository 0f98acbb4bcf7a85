// Renames the project's own names that HIP's headers take and CUDA's leave free.

#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Table.h"

using namespace llvm;

namespace hipshift {
namespace {

class Renamer {
public:
  Renamer(const RuleContext &Context, Findings &Out) : Context(Context), Out(Out) {}

  void renameDeclarations() {
    std::map<StringRef, std::set<FileId>> Typedefs;
    for (const TakenName &Taken : Context.Facts.of<TakenName>()) {
      StringRef Name = Context.Files.text(Taken.Where);
      const NameRow *Row = Context.Tables.findName(Name);
      // A stand-in for a system's declaration is under a condition that the parse may have misread.
      bool MayStandIn =
          !Taken.ByHip && Context.scan(Taken.Where.File).conditionAt(Taken.Where.Begin) != None;
      if (MayStandIn || (Row && Row->Target != Name) || !Context.Code.variantOf(Taken).Built)
        continue;
      if (Taken.BothTypedefs)
        Typedefs[Name].insert(Taken.Where.File);
      else
        rename(Name, {});
    }
    for (const auto &[Name, Declaring] : Typedefs)
      rename(Name, filesThatMayLack(Declaring));
  }

  /// Other compilers' arms may mean their own builtin, so the name changes only from here on.
  void renameBuiltins() {
    std::set<std::pair<FileId, StringRef>> Done;
    for (const OwnBuiltin &Own : Context.Facts.of<OwnBuiltin>()) {
      const ScannedFile &Scan = Context.scan(Own.Where.File);
      const uint32_t Name = Scan.tokenAt(Own.Where.Begin);
      if (Scan.macroAt(Name) || !Done.emplace(Scan.id(), Scan.text(Name)).second)
        continue;
      const uint32_t Start =
          lineStart(Scan.Source->Text, Scan.span(declarationAround(Scan, Name).First).Begin);
      Out.change(Rule::TakenName, ChangeKind::Portable,
                 {Edit::insert(Scan.id(), std::max(Start, Scan.Source->contentStart()),
                               "#define " + Scan.text(Name) + " " + Scan.text(Name) + "_" +
                                   Scan.Source->lineEnd())});
    }
  }

  void renameMacros() {
    readEmbeddedTable("mappings/taken-macros.tsv", {"name"}, [&](Cells Row) {
      auto Declares = [&](const Source &In) {
        return !In.Visible.empty() && any_of(In.Scan.find(Row[0]), [&](uint32_t Index) {
          return In.Scan.is(Index - 1, "define") || isDeclared(In.Scan, Index);
        });
      };
      if (any_of(Context.Code.Sources, Declares) && !isSetByBuild(Row[0]))
        rename(Row[0], {});
    });
  }

private:
  bool isSetByBuild(StringRef Macro) const {
    return any_of(Context.Code.Units, [&](const ProjectUnit &Unit) {
      return any_of(Unit.Flags.Defines,
                    [&](StringRef Define) { return Define.split('=').first == Macro; });
    });
  }

  /// Where a typedef is not in sight, its name may be the system's.
  std::set<FileId> filesThatMayLack(const std::set<FileId> &Declaring) const {
    std::set<FileId> Files;
    for (const ProjectUnit &Unit : Context.Code.Units)
      if (none_of(Unit.Closure, [&](FileId Id) { return Declaring.count(Id); }))
        Files.insert(Unit.Closure.begin(), Unit.Closure.end());
    return Files;
  }

  static bool isPlainUse(const ScannedFile &Scan, uint32_t Index) {
    uint32_t Line = Scan.Tokens[Index].Directive;
    return (Line == None || is_contained({DirectiveKind::Define, DirectiveKind::Undef,
                                          DirectiveKind::If, DirectiveKind::Elif},
                                         Scan.Directives[Line].Kind)) &&
           !Scan.is(Index - 1, "##") && !Scan.is(Index + 1, "##") &&
           !(Scan.is(Index - 1, "::") && Scan.is(Index - 2, "std"));
  }

  /// Locals and members of that name follow, so that each use still finds its declaration.
  void rename(StringRef Name, const std::set<FileId> &Spared) {
    if (!Renamed.insert(Name).second)
      return;
    std::string New = (Name + "_").str();
    while (any_of(Context.Code.Sources, [&](const Source &In) { return In.Scan.mentions({New}); }))
      New += '_';
    bool HasMember = declaresMember(Context.Code, Name);
    for (const Source &In : Context.Code.Sources)
      for (uint32_t Index : In.Scan.find(Name))
        if (!Spared.count(In.id()) && isPlainUse(In.Scan, Index) &&
            (HasMember || !is_contained({".", "->"}, In.Scan.text(Index - 1))))
          Out.change(Rule::TakenName, ChangeKind::Portable,
                     {Edit::replace(In.Scan.span(Index), New)});
  }

  const RuleContext &Context;
  Findings &Out;
  std::set<StringRef> Renamed;
};

} // namespace

void renameTakenNames(const RuleContext &Context, Findings &Out) {
  Renamer Own(Context, Out);
  Own.renameDeclarations();
  Own.renameBuiltins();
  Own.renameMacros();
}

} // namespace hipshift
