// Writes out the execution spaces that nvcc infers or lets pass.

#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Dialect.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// A function that has no space of its own, and a body here, can be compiled for both.
static void shareHostCallee(const RuleContext &Context, const HostCallee &Callee, Findings &Out) {
  const ScannedFile &Scan = Context.scan(Callee.Where.File);
  uint32_t Name = Scan.tokenAt(Callee.Where.Begin);
  const auto Own = find_if(Scan.Scopes, [&](const Scope &Around) {
    return Around.Kind == ScopeKind::Function && Around.Head.contains(Name);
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
  for (const MissingSpace &Lacking : Context.Facts.of<MissingSpace>())
    Out.change(Rule::ExecutionSpace, ChangeKind::Portable,
               {Edit::insert(Lacking.Where.File, Lacking.Where.Begin,
                             Twine(Lacking.Host ? "__host__ " : "") +
                                 (Lacking.Device ? "__device__ " : "") +
                                 (Lacking.Global ? "__global__ " : ""))});
  for (const HostCallee &Callee : Context.Facts.of<HostCallee>())
    shareHostCallee(Context, Callee, Out);
  for (const DeviceConstructor &Callee : Context.Facts.of<DeviceConstructor>()) {
    const ScannedFile &Scan = Context.scan(Callee.Where.File);
    const uint32_t Name = Scan.tokenAt(Callee.Where.Begin);
    // A defaulted one loses its spaces instead.
    if (containsAny(Scan, declarationAround(Scan, Name), {"default"}))
      continue;
    if (const uint32_t First = qualifiedStart(Scan, Name); First != None)
      Out.change(Rule::ExecutionSpace, ChangeKind::Portable,
                 {Edit::before(Scan.span(First), "__host__ ")});
  }
  for (const DeviceErrorText &Call : Context.Facts.of<DeviceErrorText>())
    requireHeader(Out, Rule::ExecutionSpace, Call.Where, "hipshift/device_errors.h");
}

} // namespace hipshift
