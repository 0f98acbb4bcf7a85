// What `port -o` must mind in a folder that already holds a port, or will be committed.

#ifndef HIPSHIFT_DRIVER_COMMANDS_OUTPUTFOLDER_H
#define HIPSHIFT_DRIVER_COMMANDS_OUTPUTFOLDER_H

#include "Tree.h"

namespace hipshift {

/// Refuses an update that would remove most of a port, when nothing shows that SRC is the project
/// which it was made from.
llvm::Error checkSameProject(const Request &Asked, const PortedTree &Tree);

/// Has git ignore the port's copies of the files that it ignores in the project.
llvm::Error keepIgnoring(Port &Made);

/// If errors are left and files of OUT were edited by hand, ports again with those edits, and gives
/// Tree the diagnostics that remain.
llvm::Error countHandFixes(const Request &Asked, const Console &Screen, PortedTree &Tree);

} // namespace hipshift

#endif
