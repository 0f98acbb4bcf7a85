// CUDA gives registered host memory the same address on the device, so programs pass the host's
// pointer to a kernel. HIP may give it another, and the launch is given that one.

#include "Rules/Engine/Rule.h"
#include "Rules/Text/Casts.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// Is the argument this pointer, alone or plus an offset?
static bool pointsInto(const ScannedFile &Scan, TokenRange Argument, TokenRange Pointer) {
  const TokenRange Value = withoutCast(Scan, Argument);
  const uint32_t End = Value.First + Pointer.size();
  return End <= Value.End && Scan.text({Value.First, End}) == Scan.text(Pointer) &&
         (End == Value.End || Scan.is(End, "+"));
}

static void portLaunchesAfter(const NameUse &Use, TokenRange Pointer, Findings &Out) {
  const ScannedFile &Scan = Use.scan();
  const Scope *Function = Scan.functionAt(Use.Tokens.First);
  for (const Launch &Made : findLaunches(Scan)) {
    const std::optional<Call> Given = callAfter(Scan, Made.Closing.End - 1);
    if (!Function || !Given || Given->Open < Use.Tokens.First ||
        !Function->Body.contains(Given->Open))
      continue;
    for (TokenRange Argument : Given->Arguments)
      if (pointsInto(Scan, Argument, Pointer))
        Out.change(Rule::RegisteredMemory, ChangeKind::Portable,
                   {Edit::before(Scan.span(Argument), "hipshift::forKernel("),
                    Edit::after(Scan.span(Argument), ")")})
            .needs("hipshift/mapped.h");
  }
}

void portRegisteredPointers(const RuleContext &Context, Findings &Out) {
  std::set<std::pair<const Scope *, StringRef>> Done;
  for (const NameUse &Use : Context.Names) {
    const std::optional<Call> Made =
        Use.Row->Target == "hipHostRegister" ? Use.call() : std::nullopt;
    if (!Made || Made->Arguments.size() != 3)
      continue;
    const TokenRange Pointer = withoutCast(Use.scan(), Made->Arguments.front());
    if (Done.emplace(Use.scan().functionAt(Use.Tokens.First), Use.scan().text(Pointer)).second)
      portLaunchesAfter(Use, Pointer, Out);
  }
}

} // namespace hipshift
