// Gives a shift by the operand's whole width the result that it has on NVIDIA's GPUs.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Device.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

void portWideShifts(const RuleContext &Context, Findings &Out) {
  for (const WideShift &Shift : Context.Facts.of<WideShift>()) {
    Span Operator = Shift.Operator;
    if (!Operator.valid() || !Shift.Where.contains(Operator)) {
      Out.warning(Rule::WideShift, Shift.Where,
                  "a shift by the whole width gives 0 on NVIDIA's GPUs and the operand on AMD's; "
                  "make sure that this count stays below the width");
      continue;
    }
    const ScannedFile &Scan = Context.scan(Operator.File);
    uint32_t LeftEnd = Scan.Tokens[Scan.tokenAt(Operator.Begin) - 1].End;
    if (Context.Files.text({Operator.File, LeftEnd, Operator.Begin}).trim(' ').empty())
      Operator.Begin = LeftEnd;
    StringRef Call = Shift.Left ? "hipshift::shiftLeft(" : "hipshift::shiftRight(";
    Out.change(Rule::WideShift, ChangeKind::Portable,
               {Edit::before(Shift.Where, Call), Edit::replace(Operator, ","),
                Edit::after(Shift.Where, ")")})
        .needs("hipshift/shift.h");
  }
}

} // namespace hipshift
