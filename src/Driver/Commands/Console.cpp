#include "Console.h"
#include "llvm/Support/Process.h"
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

} // namespace hipshift
