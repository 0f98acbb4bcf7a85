// Ports the calls of the standard library's host functions that nvcc takes in device code.

#include "hipshift/Core/Facts/HostCalls.h"
#include "Rules/Engine/Rule.h"
#include "Rules/Text/Statements.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

/// The device has `::printf`, which HIP declares too late for `std` to take it in.
static bool isStandardPrint(const ScannedFile &Scan, uint32_t Index) {
  return Scan.is(Index, "printf") && Scan.is(Index - 1, "::") && Scan.is(Index - 2, "std");
}

void portHostCalls(const RuleContext &Context, Findings &Out) {
  for (const Source &In : Context.Code.Sources)
    for (uint32_t Index : In.Scan.findAny({"printf"})) {
      const ScannedFile &Scan = In.Scan;
      if (!isStandardPrint(Scan, Index))
        continue;
      const Span Name = Scan.span({Index - 2 - Scan.is(Index - 3, "::"), Index + 1});
      if (isInFunctionForDevice(Scan, Index) ||
          !Context.Facts.within<RefusedHostName>(Name).empty())
        Out.change(Rule::ExecutionSpace, ChangeKind::Portable, {Edit::replace(Name, "::printf")});
    }
  for (const LibraryHostCall &Call : Context.Facts.of<LibraryHostCall>()) {
    const ScannedFile &Scan = Context.scan(Call.Where.File);
    // A name with a row is one that CUDA has on the device.
    if (any_of(Context.Facts.within<RefusedHostName>(Call.Where), [&](const Fact &Refused) {
          const StringRef Name = Scan.text(Scan.tokenAt(Refused.Where.Begin));
          return Name == "printf" || Context.Tables.findName(Name);
        }))
      continue;
    Out.change(Rule::ExecutionSpace, ChangeKind::Portable,
               {Edit::before(Call.Where, "HIPSHIFT_ONLY_ON_HOST("), Edit::after(Call.Where, ")")})
        .needs("hipshift/only_on_host.h");
    Out.warning(Rule::ExecutionSpace, Call.Where,
                "only the host can make this call, in CUDA too; on the device it now traps");
  }
}

} // namespace hipshift
