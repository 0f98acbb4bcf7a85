// Removes each `#pragma unroll` that nvcc ignores and Clang rejects, such as one before no loop.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// Removes the `#pragma unroll` that holds a token, or those that come right before it.
static void dropUnroll(const ScannedFile &Scan, uint32_t Index, Findings &Out) {
  auto Drop = [&](uint32_t Line) {
    const Directive &Own = Scan.Directives[Line];
    if (Own.Kind == DirectiveKind::Pragma &&
        is_contained({"unroll", "nounroll"}, Scan.text(Own.operands().First)))
      Out.change(Rule::StrayUnroll, ChangeKind::Portable, {Edit::remove(Own.Lines)});
    return Own.Tokens.First;
  };
  if (Index < Scan.size() && Scan.Tokens[Index].Directive != None)
    return void(Drop(Scan.Tokens[Index].Directive));
  while (Index > 0 && Scan.Tokens[Index - 1].Directive != None)
    Index = Drop(Scan.Tokens[Index - 1].Directive);
}

void dropStrayUnrolls(const RuleContext &Context, Findings &Out) {
  for (const StrayUnroll &Pragma : Context.Facts.of<StrayUnroll>()) {
    const ScannedFile &Scan = Context.scan(Pragma.Where.File);
    dropUnroll(Scan, Scan.tokenAt(Pragma.Where.Begin), Out);
  }
}

} // namespace hipshift
