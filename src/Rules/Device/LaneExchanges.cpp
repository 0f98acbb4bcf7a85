// Ports two ways in which lanes pass values that Clang or a wavefront would break: shared memory
// with no fence, and a warp function that the lanes call from both arms of a branch.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Warp.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// The edit that makes one call of the two, unless a macro hides their arguments.
static std::optional<Edit> mergeCalls(const ScannedFile &Scan, const TwinCalls &Twins) {
  const uint32_t Callee = Scan.tokenAt(Twins.First.Begin);
  const std::optional<Call> First = callAfter(Scan, Callee);
  const std::optional<Call> Second = callAfter(Scan, Scan.tokenAt(Twins.Second.Begin));
  if (!First || !Second || !Scan.text(Callee).starts_with("__") ||
      Scan.text(Callee) != Scan.text(Scan.tokenAt(Twins.Second.Begin)) ||
      First->Arguments.size() != Second->Arguments.size())
    return std::nullopt;
  const FileId File = Scan.id();
  std::vector<Piece> Pieces{
      {Twins.IsExpression ? "hipshift::bothArms(" : "const auto bothArms_ = hipshift::bothArms(",
       Twins.Where},
      {", [&](bool first_) { return ", Scan.span(Callee)}};
  std::string Before = "(";
  for (auto [Then, Else] : zip_equal(First->Arguments, Second->Arguments)) {
    if (Scan.text(Then) == Scan.text(Else)) {
      Pieces.push_back({Before, Scan.span(Then)});
    } else {
      Pieces.push_back({Before + "first_ ? ", Scan.span(Then)});
      Pieces.push_back({" : ", Scan.span(Else)});
    }
    Before = ", ";
  }
  if (Twins.IsExpression) {
    Pieces.push_back({"); }).Value"});
  } else {
    Pieces.push_back({"); })", {File, Twins.Where.End, Twins.First.Begin}});
    Pieces.push_back({"bothArms_.Value", {File, Twins.First.End, Twins.Second.Begin}});
    Pieces.push_back({"bothArms_.Value"});
  }
  return Edit::replace({File, Twins.Where.Begin, Twins.Second.End}, Pieces);
}

void portLaneExchanges(const RuleContext &Context, Findings &Out) {
  for (const UnfencedAccess &Access : Context.Facts.of<UnfencedAccess>())
    Out.change(Rule::WarpFence, ChangeKind::Portable,
               {Edit::before(Access.Where, "hipshift::fenced("), Edit::after(Access.Where, ")")})
        .needs("hipshift/lockstep.h");
  for (const TwinCalls &Twins : Context.Facts.of<TwinCalls>()) {
    const bool Spelled = Twins.First.valid() && Twins.Second.valid();
    if (std::optional<Edit> Merged =
            Spelled ? mergeCalls(Context.scan(Twins.Where.File), Twins) : std::nullopt)
      Out.change(Rule::WarpSplitCall, ChangeKind::Portable, {*Merged}).needs("hipshift/lockstep.h");
    else if (Twins.Certain)
      Out.error(Rule::WarpSplitCall, Twins.Where,
                "on AMD GPUs, threads of one warp call a warp function in both arms of this "
                "branch, and do not meet; call it once, outside the branch");
  }
}

} // namespace hipshift
