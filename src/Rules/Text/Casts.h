// Looks through casts, by their tokens.

#ifndef HIPSHIFT_RULES_CASTS_H
#define HIPSHIFT_RULES_CASTS_H

#include "hipshift/Scan/ScannedFile.h"

namespace hipshift {

/// The pointer in `(void *)buffer`.
inline TokenRange withoutCast(const ScannedFile &Scan, TokenRange Value) {
  const uint32_t Close = Scan.partner(Value.First);
  if (Scan.is(Value.First, "(") && Scan.is(Close - 1, "*") && Close + 1 < Value.End)
    Value.First = Close + 1;
  return Value;
}

} // namespace hipshift

#endif
