// The few lines with which `port` and `undo` end.

#ifndef HIPSHIFT_DRIVER_COMMANDS_SUMMARY_H
#define HIPSHIFT_DRIVER_COMMANDS_SUMMARY_H

#include "Tree.h"
#include "hipshift/Store/Update.h"

namespace hipshift {

/// Such as `3 files written, 9 up to date`.
std::string describeUpdate(const Update &Done);
/// The first few, and how many more there are.
std::string listSome(llvm::ArrayRef<std::string> Paths);
/// A line for each thing that silences errors: hipshift.toml, and the command line.
std::string describeSilenced(const Port &Made, const Settings &Chosen);
/// Such as `hipshift undo FOLDER`, for the user to paste into a shell.
std::string commandOn(const std::string &Command, const std::string &Folder);
/// What was ported, what is left, and how to build it. Folder is empty if nothing was written.
void summarise(const PortedTree &Tree, const std::string &Folder, const Update &Done,
               const Console &Screen);

} // namespace hipshift

#endif
