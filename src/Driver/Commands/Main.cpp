#include "hipshift/Driver/Main.h"
#include "Commands.h"
#include "hipshift/Core/TimeTrace.h"
#include "hipshift/Report/Terminal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <csignal>

using namespace llvm;

namespace hipshift {

char UsageError::ID;

static Expected<Exit> runCommand(const Request &Asked) {
  switch (Asked.Which) {
  case Command::Port:
    return runPort(Asked);
  case Command::Undo:
    return runUndo(Asked);
  case Command::Convert:
    return runConvert(Asked);
  case Command::Scan:
    return runScan(Asked);
  case Command::Verify:
    return runVerify(Asked);
  case Command::Run:
    return runRun(Asked);
  case Command::Explain:
    return runExplain(Asked);
  }
  llvm_unreachable("every command has a case");
}

static Expected<Exit> runTraced(Request Asked) {
  Exit Code = Exit::Failed;
  Error Failed = Error::success();
  Error Unwritten = traceRun(Asked.TraceFile, [&](StringRef Parts) {
    Asked.Given.TraceParts = Parts;
    Failed = joinErrors(std::move(Failed), runCommand(Asked).moveInto(Code));
  });
  if (Error Any = joinErrors(std::move(Failed), std::move(Unwritten)))
    return Any;
  return Code;
}

static Expected<Exit> dispatch(ArrayRef<std::string> Arguments) {
  // A link may give the program the name of one of hipify's tools.
  for (size_t At = 0; At < std::min<size_t>(Arguments.size(), 2); ++At)
    if (StringRef Name = sys::path::filename(Arguments[At]); isHipifyName(Name))
      return runHipify(Name, Arguments.drop_front(At + 1));
  std::variant<Request, Exit> Parsed = parseCommandLine(Arguments.drop_front(!Arguments.empty()));
  if (const Exit *Answered = std::get_if<Exit>(&Parsed))
    return *Answered;
  const Request &Asked = std::get<Request>(Parsed);
  return Asked.TraceFile.empty() ? runCommand(Asked) : runTraced(Asked);
}

static Exit complain(Error Failure) {
  Exit Code = Failure.isA<UsageError>() ? Exit::BadUsage : Exit::Failed;
  std::string Message = toString(std::move(Failure));
  // A fault in a file of settings or mappings already names its place and severity.
  for (StringRef Line : split(Message, '\n'))
    errs() << (Line.contains(": error: ") ? "" : "hipshift: error: ") + printable(Line) + "\n";
  return Code;
}

int runHipshift(ArrayRef<std::string> Arguments) {
  // A limit on the size of files is then reported like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  Expected<Exit> Result = dispatch(Arguments);
  Exit Code = Result ? *Result : complain(Result.takeError());
  outs().flush();
  if (std::error_code Failed = outs().error()) {
    outs().clear_error();
    Code = complain(createStringError("cannot write to standard output: " + Failed.message()));
  }
  errs().clear_error(); // There is nowhere left to report it, and LLVM would abort.
  return static_cast<int>(Code);
}

} // namespace hipshift
