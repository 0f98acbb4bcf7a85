// Runs a command that starts ported programs: on the GPU, on the simulator or on another emulator.

#ifndef HIPSHIFT_DRIVER_COMMANDS_RUN_RUN_H
#define HIPSHIFT_DRIVER_COMMANDS_RUN_RUN_H

#include "Driver/Commands/Options/Request.h"
#include "llvm/Support/Error.h"

namespace hipshift {

/// Runs Command in Folder, or in the working folder if that is empty, as `run`'s options ask.
llvm::Expected<Exit> runPorted(const Request &Asked, std::vector<std::string> Command,
                               const std::string &Folder);

} // namespace hipshift

#endif
