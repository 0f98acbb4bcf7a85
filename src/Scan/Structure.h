// The passes that give a file's tokens their structure, in the order in which they run.

#ifndef HIPSHIFT_SCAN_STRUCTURE_H
#define HIPSHIFT_SCAN_STRUCTURE_H

#include "hipshift/Scan/ScannedFile.h"

namespace hipshift {

/// Fills in the directives' kinds, the includes, the macros and the arms.
void readDirectives(ScannedFile &Scan);
/// Fills in the brackets' partners and the scopes.
void readScopes(ScannedFile &Scan);

} // namespace hipshift

#endif
