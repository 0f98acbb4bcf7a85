// A device reset breaks the FFT plans that are made after it, unless rocFFT is restarted too.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

void portDeviceResets(const RuleContext &Context, Findings &Out) {
  if (none_of(Context.Names, [](const NameUse &Use) {
        return Use.Row->Owner->Name == "cufft" && Use.Row->Header == "hipshift/fft.h";
      }))
    return;
  for (const NameUse &Use : Context.Names)
    if (Use.Row->Target == "hipDeviceReset")
      Out.change(Rule::DeviceReset, ChangeKind::Portable,
                 {Edit::replace(Use.span(), Use.In->InCUnit ? "hipshift_deviceReset"
                                                            : "hipshift::deviceReset")})
          .needs("hipshift/fft_reset.h");
}

} // namespace hipshift
