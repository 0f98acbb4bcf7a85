// The headers that converted files need: support headers, and the aliases of --keep-cuda.
//
// Any number of runs may share one folder of them, at the same time or one after another.

#ifndef HIPSHIFT_DRIVER_COMMANDS_GENERATEDHEADERS_H
#define HIPSHIFT_DRIVER_COMMANDS_GENERATEDHEADERS_H

#include "Conversion.h"

namespace hipshift {

std::vector<const OutputFile *> headersFor(const Conversion &Converted, FileId Input);
/// An input's new text, with its support headers in place of their includes.
std::string selfContainedText(const Conversion &Converted, FileId Input);
/// Puts an input's headers into Folder's `hipshift`. Returns false after reporting a failure.
bool writeHeaders(Conversion &Converted, FileId Input, llvm::StringRef Folder);

} // namespace hipshift

#endif
