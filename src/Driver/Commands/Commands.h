// The commands.
//
// A command returns an error when it can do nothing at all. Trouble with one file among several is
// a diagnostic, and shows in the exit code.

#ifndef HIPSHIFT_DRIVER_COMMANDS_COMMANDS_H
#define HIPSHIFT_DRIVER_COMMANDS_COMMANDS_H

#include "Driver/Commands/Options/Request.h"
#include "llvm/Support/Error.h"

namespace hipshift {

/// An error for which the program exits with Exit::BadUsage.
class UsageError : public llvm::ErrorInfo<UsageError, llvm::StringError> {
public:
  static char ID;
  explicit UsageError(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}
};

inline llvm::Error usageError(const llvm::Twine &Message) {
  return llvm::make_error<UsageError>(Message);
}

llvm::Expected<Exit> runPort(const Request &Asked);
llvm::Expected<Exit> runVerifiedPort(const Request &Asked);
llvm::Expected<Exit> runUndo(const Request &Asked);
llvm::Expected<Exit> runConvert(const Request &Asked);
llvm::Expected<Exit> runScan(const Request &Asked);
llvm::Expected<Exit> runVerify(const Request &Asked);
llvm::Expected<Exit> runRun(const Request &Asked);
llvm::Expected<Exit> runExplain(const Request &Asked);

/// Is this the name of one of hipify's tools or wrapper scripts?
bool isHipifyName(llvm::StringRef Name);
llvm::Expected<Exit> runHipify(llvm::StringRef Name, llvm::ArrayRef<std::string> Arguments);

} // namespace hipshift

#endif
