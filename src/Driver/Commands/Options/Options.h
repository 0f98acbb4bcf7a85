// From what the user asked for to a run of the pipeline, and from its result to an exit code.

#ifndef HIPSHIFT_DRIVER_COMMANDS_OPTIONS_H
#define HIPSHIFT_DRIVER_COMMANDS_OPTIONS_H

#include "Driver/Commands/Console.h"
#include "hipshift/Driver/Pipeline.h"

namespace hipshift {

/// The command line's settings over those of hipshift.toml, which is looked for in Folder and, if
/// Upwards, in the folders above it.
llvm::Expected<Settings> loadSettings(const Request &Asked, llvm::StringRef Folder, bool Upwards);
llvm::Expected<std::vector<std::string>> checkedArchitectures(const Settings &Chosen);
llvm::Expected<PortOptions> makePortOptions(const Settings &Chosen, const Console &Screen);

/// Runs the pipeline, and joins its diagnostics to those found Earlier.
llvm::Expected<Port> makePort(FileSet Files, std::vector<Diagnostic> Earlier,
                              const PortOptions &Options, const Settings &Chosen);
/// Only a failure to read or write counts.
Exit exitCodeFor(llvm::ArrayRef<Diagnostic> Diagnostics);
/// Manual work counts too and, under --strict, so does built code that could not be checked.
Exit exitCodeFor(const Port &Made, const Settings &Chosen);

} // namespace hipshift

#endif
