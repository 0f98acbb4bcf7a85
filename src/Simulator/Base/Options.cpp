#include "Simulator/Base/Options.h"
#include "hipshift/Simulator/Channel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

/// The library that stands for the program's libamdhip64 defines it. See Shims/Release.cpp.
extern "C" [[gnu::weak, gnu::visibility("default")]] int hipshiftHipMajor();

namespace hipshift::sim {

Options::Options() {
  using llvm::sys::Process;
  Log = Process::GetEnv(LogVariable).value_or("");
  Gpu = Process::GetEnv(GpuVariable).value_or("");
  Checks = !Process::GetEnv(UncheckedVariable);
  if (!llvm::to_integer(Process::GetEnv(JobsVariable).value_or(""), Jobs) || !Jobs)
    Jobs = llvm::hardware_concurrency().compute_thread_count();
  HipMajor = hipshiftHipMajor ? hipshiftHipMajor() : 7;
}

} // namespace hipshift::sim
