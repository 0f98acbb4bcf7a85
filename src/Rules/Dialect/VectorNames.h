// Recognises the names of CUDA's vector types, such as `float4` and `uchar2`.

#ifndef HIPSHIFT_RULES_DIALECT_VECTORNAMES_H
#define HIPSHIFT_RULES_DIALECT_VECTORNAMES_H

#include "hipshift/Mappings/NameGroups.h"

namespace hipshift {

/// The number of elements of the vector type of this name, or 0.
inline unsigned rankOf(llvm::StringRef Name) {
  bool HasRank = !Name.empty() && Name.back() >= '1' && Name.back() <= '4';
  return HasRank && isIn(NameGroup::VectorStem, Name.drop_back()) ? Name.back() - '0' : 0;
}

} // namespace hipshift

#endif
