// Launches keep their chevrons. Those that are split are closed up, sizes in bare braces get their
// type, and launches made by device code are manual work.

#include "Rules/Text/Statements.h"
#include "hipshift/Core/RuleIds.h"

using namespace llvm;

namespace hipshift {

static void forEachLaunch(const RuleContext &Context,
                          function_ref<void(const ScannedFile &, const Launch &)> Visit) {
  for (const Source &In : Context.Code.Sources)
    for (const Launch &Started : findLaunches(In.Scan))
      Visit(In.Scan, Started);
}

void joinSplitChevrons(const RuleContext &Context, Findings &Out) {
  forEachLaunch(Context, [&](const ScannedFile &Scan, const Launch &Started) {
    for (auto [Triple, Text] :
         {std::pair(Started.Opening, "<<<"), std::pair(Started.Closing, ">>>")})
      if (Triple.size() > 1)
        Out.change(Rule::SplitChevrons, ChangeKind::Portable,
                   {Edit::replace(Scan.span(Triple), Text)});
  });
}

void typeLaunchBraces(const RuleContext &Context, Findings &Out) {
  forEachLaunch(Context, [&](const ScannedFile &Scan, const Launch &Started) {
    for (TokenRange Setting : splitAtCommas(Scan, Started.configuration()))
      if (Scan.is(Setting.First, "{"))
        Out.change(Rule::LaunchBraces, ChangeKind::Portable,
                   {Edit::before(Scan.span(Setting), "dim3")});
  });
}

void reportDeviceLaunches(const RuleContext &Context, Findings &Out) {
  forEachLaunch(Context, [&](const ScannedFile &Scan, const Launch &Started) {
    if (isInDeviceFunction(Scan, Started.Opening.First))
      Out.error(Rule::DeviceLaunch, Scan.span(Started.Opening),
                "HIP cannot launch a kernel from device code; launch it from the host, or make it "
                "a __device__ function");
  });
}

} // namespace hipshift
