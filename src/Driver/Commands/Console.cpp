#include "Console.h"
#include "llvm/Support/Process.h"
#include <chrono>
#include <unistd.h>

using namespace llvm;

namespace hipshift {

Console::Console(const Request &Asked) : Quiet(Asked.Quiet), Silent(Asked.Silent) {
  IsTerminal = isatty(STDERR_FILENO) && sys::Process::GetEnv("TERM") != "dumb";
  bool Unwanted = !sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  Style.Colour = Asked.Colour == "always" || (Asked.Colour == "auto" && IsTerminal && !Unwanted);
  Style.Verbose = Asked.Verbose;
}

void Console::report(const FileSet &Files, ArrayRef<Diagnostic> Diagnostics) const {
  if (Silent)
    return;
  buffer_ostream Out(errs());
  printDiagnostics(Out, Files, Diagnostics, Style);
}

void Console::tell(const Twine &Lines) const {
  if (!Quiet && !Silent)
    errs() << Lines.str();
}

void Console::progress(StringRef Stage, size_t Done, size_t Total) const {
  if (!IsTerminal || Quiet)
    return;
  buffer_ostream Out(errs());
  printProgress(Out, Stage, Done, Total);
}

std::function<void(StringRef, size_t, size_t)> Console::progressMeter() const {
  using Clock = std::chrono::steady_clock;
  return [*this, Last = Clock::now()](StringRef Stage, size_t Done, size_t Total) mutable {
    constexpr std::chrono::seconds Pause(30);
    progress(Stage, Done, Total);
    if (IsTerminal || Done >= Total || Clock::now() - Last < Pause)
      return;
    Last = Clock::now();
    tell("hipshift: " + Stage + ", " + Twine(Done) + " of " + Twine(Total) + " done\n");
  };
}

} // namespace hipshift
