// Ports the Fortran that binds the toolkit's C functions. docs/fortran.md has the rules.

#ifndef HIPSHIFT_BUILD_FORTRAN_BINDINGS_H
#define HIPSHIFT_BUILD_FORTRAN_BINDINGS_H

#include "hipshift/Build/Build.h"

namespace hipshift {

/// It adds to the needs of the sources that it makes define functions for Fortran.
void portFortran(BuildContext &Context, Findings &Out);

} // namespace hipshift

#endif
