// Ports each use of a toolkit name as its row says.

#include "hipshift/Core/Facts/Names.h"
#include "Rules/Texture/SoftwareTextures.h"
#include "Spelling.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Scan/Condition.h"

using namespace llvm;

namespace hipshift {
namespace {

class NamePorter {
public:
  NamePorter(const RuleContext &Context, Findings &Out) : Context(Context), Out(Out) {}

  void port(const NameUse &Use) {
    const NameRow &Row = *Use.Row;
    if (!Context.isShared(Use.span()))
      return;
    if (Row.Target == Row.Name && Row.State == Status::Exact && Row.Recipe.empty() &&
        Row.Since.empty() && Row.Header.empty())
      return;
    // Its test stands for its header's guard, and is for the rule that ports guards.
    if (testsPresence(Use.scan(), Use.Tokens.First) && Row.Target.empty() &&
        Context.Tables.findIncludeGuard(Row.Name))
      return;
    erase_if(Dropped, [&](Span Place) { return Place.finish() < Use.span(); });
    if (any_of(Dropped, [&](Span Place) { return Place.contains(Use.span()); }))
      return;
    Spelling New = spell(Context, Use);
    if (New.Refused)
      return refuse(Use);
    if (Row.State == Status::Differs)
      Out.warning(Rule::ApiDiffers, Use.span(),
                  "'" + nameOf(Use) + "' differs under HIP: " + Row.Note);
    if (Row.Kind == NameKind::Field && !Row.Recipe.empty())
      return wrapField(Use);
    if (!Use.PortedByNamespace || New.Arguments)
      write(Use, New);
    else if (!Row.Header.empty())
      requireHeader(Out, Rule::ApiName, Use.span(), Row.Header);
  }

  /// The calls of a missing feature are errors, and its types and constants are notes to the first.
  void reportMissing() {
    for (auto &[Feature, Uses] : Missing) {
      auto IsCall = [](const NameUse *Use) { return Use->Row->Kind == NameKind::Function; };
      auto Lead = find_if(Uses, IsCall);
      for (const NameUse *Use : Uses)
        if (Lead == Uses.end() || (IsCall(Use) && Use != *Lead))
          report(*Use);
      if (Lead == Uses.end())
        continue;
      Diagnostic &Made = report(**Lead);
      for (const NameUse *Use : make_filter_range(Uses, std::not_fn(IsCall)))
        Made.note(Use->span(), "nor has '" + nameOf(*Use) + "'");
    }
  }

private:
  static StringRef nameOf(const NameUse &Use) {
    return Use.Row->Name.ends_with("*") ? Use.scan().text(Use.Tokens) : Use.Row->Name;
  }

  void write(const NameUse &Use, const Spelling &New) {
    const NameRow &Row = *Use.Row;
    bool Unchanged = !New.Arguments && New.Text == Use.scan().text(Use.Tokens);
    bool NeedsHeader =
        !Row.Header.empty() && (New.needsSupport() || !Row.Header.starts_with("hipshift/"));
    if (Unchanged && !NeedsHeader)
      return;
    Change &Made = Out.change(Rule::ApiName, kindOf(Use, New), {editFor(Use, New)});
    if (NeedsHeader)
      Made.needs(Row.Header);
    for (unsigned Index = 0; New.Arguments && Index < New.Arguments->Arguments.size(); ++Index)
      if (New.drops(Index + 1))
        Dropped.push_back(Use.scan().span(New.Arguments->Arguments[Index]));
  }

  ChangeKind kindOf(const NameUse &Use, const Spelling &New) const {
    // Textures in software do not forward to CUDA's, so one tree for both needs an alias.
    if (isSoftwareTextureHeader(Use.Row->Header))
      return ChangeKind::HipOnly;
    if (New.needsSupport() && !namesHip(New.Text))
      return ChangeKind::Portable;
    return New.Arguments || New.Text != Use.Row->Target || Use.Row->Kind == NameKind::Field
               ? ChangeKind::HipOnly
               : ChangeKind::Rename;
  }

  void wrapField(const NameUse &Use) {
    const ScannedFile &Scan = Use.scan();
    uint32_t First = postfixStart(Scan, Use.Tokens.First);
    for (const MemberAccess &Access : Context.Facts.at<MemberAccess>(Use.span()))
      if (Access.Whole.contains(Use.span()))
        First = Scan.tokenAt(Access.Whole.Begin);
    std::string Recipe = forLanguage(*Use.In, *Use.Row, Use.Row->Recipe);
    auto [Opening, Closing] = StringRef(Recipe).split("$0");
    if (First == None || Scan.is(Use.Tokens.End, "=") || Scan.is(First - 1, "&") ||
        StringRef(Scan.Source->Text).take_front(Scan.Tokens[First].Begin).ends_with(Opening))
      return;
    Span Whole = Scan.span({First, Use.Tokens.End});
    Change &Made =
        Out.change(Rule::ApiName, namesHip(Recipe) ? ChangeKind::HipOnly : ChangeKind::Portable,
                   {Edit::before(Whole, Opening), Edit::after(Whole, Closing)});
    if (!Use.Row->Header.empty())
      Made.needs(Use.Row->Header);
  }

  void refuse(const NameUse &Use) {
    const NameRow &Row = *Use.Row;
    // A test for a missing macro rightly fails.
    if (testsPresence(Use.scan(), Use.Tokens.First))
      return;
    if (!Row.Owner->Supported) {
      Out.error(Rule::UnsupportedLibrary, Use.span(), describeMissing(*Row.Owner));
    } else if (portMissingCode(Context, Use, Out)) {
      return;
    } else if (Row.State != Status::Unsupported && !isAvailable(Context, Row)) {
      Out.error(Rule::NeedsNewerRocm, Use.span(),
                "'" + nameOf(Use) + "' is '" + Row.Target + "' only from ROCm " +
                    Row.Since.getAsString() + " on; pass --rocm-version " +
                    Row.Since.getAsString() + " if the port need not build on older releases");
    } else {
      Missing[{Use.In->id(), Row.Note, Context.isCompiled(Use.span())}].push_back(&Use);
    }
  }

  Diagnostic &report(const NameUse &Use) {
    const NameRow &Row = *Use.Row;
    return Out.error(Rule::UnsupportedApi, Use.span(),
                     "'" + nameOf(Use) + "' has no HIP equivalent" +
                         (Row.State == Status::Unsupported ? "" : " with these arguments") +
                         (Row.Note.empty() ? "" : ": ") + Row.Note);
  }

  const RuleContext &Context;
  Findings &Out;
  std::vector<Span> Dropped; ///< Arguments that a recipe has left out.
  /// By file, by the advice for them, and by whether the build compiles them.
  std::map<std::tuple<FileId, StringRef, bool>, std::vector<const NameUse *>> Missing;
};

} // namespace

std::string describeMissing(const Library &Missing) {
  return (Missing.Title + " is not ported" +
          (Missing.Counterpart.empty() ? "" : "; AMD's counterpart is ") + Missing.Counterpart +
          (Missing.Note.empty() ? "" : ": ") + Missing.Note)
      .str();
}

void portNames(const RuleContext &Context, Findings &Out) {
  NamePorter Porter(Context, Out);
  for (const NameUse &Use : Context.Names)
    Porter.port(Use);
  Porter.reportMissing();
}

} // namespace hipshift
