// Writes out the execution spaces that nvcc infers or lets pass.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// A function that has no space of its own, and a body here, can be compiled for both.
static void shareHostCallee(const RuleContext &Context, const Fact &Callee, Findings &Out) {
  const ScannedFile &Scan = Context.scan(Callee.Where.File);
  uint32_t Name = Scan.tokenAt(Callee.Where.Begin);
  const auto Own = find_if(Scan.Scopes, [&](const Scope &Each) {
    return Each.Kind == ScopeKind::Function && Each.Head.contains(Name);
  });
  if (Own == Scan.Scopes.end() || containsAny(Scan, Own->Head, {"__host__"}))
    return;
  uint32_t First = Own->Head.First;
  while (Scan.is(First + 1, ":"))
    First = Scan.next(First + 1);
  while (Scan.is(First, "template") && templateClose(Scan, First + 1) != None)
    First = Scan.next(templateClose(Scan, First + 1));
  // nvcc would compile the body for the device too, so only HIP may see the change.
  Out.change(Rule::ExecutionSpace, ChangeKind::HipOnly,
             {Edit::before(Scan.span(First), "__host__ __device__ ")});
}

void mergeExecutionSpaces(const RuleContext &Context, Findings &Out) {
  for (const Fact &Each : Context.Facts.of(FactKind::MissingSpace))
    Out.change(Rule::ExecutionSpace, ChangeKind::Portable,
               {Edit::insert(Each.Where.File, Each.Where.Begin, Each.Detail)});
  for (const Fact &Each : Context.Facts.of(FactKind::HostCallee))
    shareHostCallee(Context, Each, Out);
}

} // namespace hipshift
