#include "hipshift/Driver/Main.h"
#include "Commands.h"

using namespace llvm;

namespace hipshift {

static Expected<Exit> dispatch(ArrayRef<std::string> Arguments) {
  std::variant<Request, Exit> Parsed = parseCommandLine(Arguments.drop_front());
  if (const Exit *Answered = std::get_if<Exit>(&Parsed))
    return *Answered;
  const Request &Asked = std::get<Request>(Parsed);
  if (Asked.Which == Command::Port)
    return runPort(Asked);
  if (Asked.Which == Command::Convert)
    return runConvert(Asked);
  return usageError("this command is not available yet");
}

int runHipshift(ArrayRef<std::string> Arguments) {
  Expected<Exit> Result = dispatch(Arguments);
  if (Result)
    return static_cast<int>(*Result);
  errs() << "hipshift: error: " << toString(Result.takeError()) << '\n';
  return 1;
}

} // namespace hipshift
