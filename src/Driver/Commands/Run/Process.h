// Starts the user's command with hipshift's own standard streams, and waits for it.

#ifndef HIPSHIFT_DRIVER_COMMANDS_RUN_PROCESS_H
#define HIPSHIFT_DRIVER_COMMANDS_RUN_PROCESS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace hipshift {

struct Invocation {
  std::vector<std::string> Words;
  std::string Folder;                           ///< Empty for the working folder.
  std::map<std::string, std::string> Variables; ///< These replace the inherited ones.
};

/// Gives the status as a shell does: 128 and the number, for a signal. Calls Meanwhile a few times
/// a second. A signal that would end hipshift goes to the command instead.
llvm::Expected<int> runAndWatch(const Invocation &Call, llvm::function_ref<void()> Meanwhile);

} // namespace hipshift

#endif
