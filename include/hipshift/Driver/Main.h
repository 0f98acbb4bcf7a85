// The program, as a function.

#ifndef HIPSHIFT_DRIVER_MAIN_H
#define HIPSHIFT_DRIVER_MAIN_H

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace hipshift {

/// Runs the command that Arguments name, the program's own name first. Returns the exit code.
int runHipshift(llvm::ArrayRef<std::string> Arguments);

} // namespace hipshift

#endif
