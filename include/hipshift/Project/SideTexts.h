// The files that are neither C++ nor a build's own, but whose text a port reads and may edit.

#ifndef HIPSHIFT_PROJECT_SIDETEXTS_H
#define HIPSHIFT_PROJECT_SIDETEXTS_H

#include "llvm/ADT/StringRef.h"

namespace hipshift {

bool isFortran(llvm::StringRef Path);

} // namespace hipshift

#endif
