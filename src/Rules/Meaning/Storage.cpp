// Variables that Clang lays out, sizes or initialises otherwise than nvcc.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Meaning.h"
#include "hipshift/Core/RuleIds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

void alignDynamicShared(const RuleContext &Context, Findings &Out) {
  for (const UnalignedShared &Memory : Context.Facts.of<UnalignedShared>()) {
    const ScannedFile &Scan = Context.scan(Memory.Where.File);
    uint32_t Specifier = Scan.tokenAt(Memory.Where.Begin);
    while (Scan.is(Specifier, "extern") || Scan.is(Specifier, "__shared__"))
      ++Specifier;
    Out.change(Rule::SharedAlignment, ChangeKind::Portable,
               {Edit::insert(Scan.id(), Scan.span(Specifier).Begin, "__align__(16) ")});
  }
}

void lengthenOverrunArrays(const RuleContext &Context, Findings &Out) {
  for (const OverrunArray &Array : Context.Facts.of<OverrunArray>()) {
    if (Array.LengthIsUsed) {
      Out.error(Rule::ArrayOverrun, Array.Where,
                "a loop uses element " + Twine(Array.Length) +
                    " of this array, which is past its end, and Clang may then lose the whole "
                    "array; end the loop one element earlier");
      continue;
    }
    const ScannedFile &Scan = Context.scan(Array.Where.File);
    const TokenRange Brackets = Scan.tokensIn(Array.Where);
    const TokenRange Length{Brackets.First + 1, Brackets.End - 1};
    if (Length.empty())
      Out.change(Rule::ArrayOverrun, ChangeKind::Portable,
                 {Edit::after(Scan.span(Brackets.First), Twine(Array.Length + 1))});
    else if (Length.size() == 1)
      Out.change(Rule::ArrayOverrun, ChangeKind::Portable,
                 {Edit::after(Scan.span(Length), " + 1")});
    else
      Out.change(Rule::ArrayOverrun, ChangeKind::Portable,
                 {Edit::before(Scan.span(Length), "("), Edit::after(Scan.span(Length), ") + 1")});
  }
}

void shareConstantsWithHost(const RuleContext &Context, Findings &Out) {
  for (const HostReadConstant &Constant : Context.Facts.of<HostReadConstant>())
    if (Constant.NeededAsSymbol)
      Out.error(Rule::HostReadConstant, Constant.Where,
                "host code reads this constant, whose host copy has no value under HIP; give the "
                "host a copy of its own")
          .note(*Constant.NeededAsSymbol, "this needs it to stay a device symbol");
    else
      Out.change(Rule::HostReadConstant, ChangeKind::Portable,
                 {Edit::before(Constant.Where, "HIPSHIFT_ALSO_ON_HOST("),
                  Edit::after(Constant.Where, ")")})
          .needs("hipshift/also_on_host.h");
}

/// A kernel whose need Clang cannot add up gets the larger of its known stack and 1 KB. The flag
/// adds to the known stack, for those kernels alone.
void reserveCallStacks(const RuleContext &Context, Findings &Out) {
  constexpr uint64_t Kilobyte = 1024;
  // The estimates leave out temporaries and saved registers, of which AMD's GPUs have more.
  constexpr uint64_t Margin = 2;
  std::map<StackUser, uint64_t> Most;
  for (const StackUse &Use : Context.Facts.of<StackUse>())
    Most[Use.User] = std::max(Most[Use.User], Use.Bytes);
  uint64_t Unseen = Most.count(StackUser::IndirectCaller) ? Most[StackUser::IndirectCallee] : 0;
  if (Most.count(StackUser::Recursive))
    Unseen = std::max(Most[StackUser::IndirectCallee], Kilobyte) + Most[StackUser::Recursive];
  if (Margin * (Most[StackUser::IndirectCaller] + Unseen) > Kilobyte && Unseen > 0)
    Out.HipFlags.insert("-mllvm=-amdgpu-assume-external-call-stack-size=" +
                        utostr(alignTo(Margin * Unseen, Kilobyte)));
}

} // namespace hipshift
