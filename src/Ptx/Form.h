// Completes the C++ forms of the table for one instruction.

#ifndef HIPSHIFT_PTX_FORM_H
#define HIPSHIFT_PTX_FORM_H

#include "hipshift/Mappings/Mappings.h"
#include "hipshift/Ptx/Instructions.h"
#include <optional>
#include <set>
#include <string>

namespace hipshift::ptx {

/// The type that a word of the `operands` column stands for; of a vector, the elements' type.
const Type *typeOfSpec(llvm::StringRef Spec, const Match &Found);

/// The registers of a fragment such as `4xf32`; 0 for any other word of that column.
size_t registersOfSpec(llvm::StringRef Spec);

/// Where a selector such as `b2` or `h1` lies in a word.
struct Selection {
  unsigned Start, Width;
};
std::optional<Selection> readSelector(llvm::StringRef Part);

/// Does the row write one byte or half of its result, and take the rest from its last source?
inline bool mergesResult(const Row &Shape) {
  return !Shape.Results.empty() && Shape.Results.front().starts_with("~");
}

/// Form with the instruction's choices and types put in, and CUDA's names replaced as the mapping
/// tables say. Only the operands are left. Adds the headers of those names to Headers.
std::string completeForm(llvm::StringRef Form, const Match &Found, const Mappings &Names,
                         std::set<std::string> &Headers);

} // namespace hipshift::ptx

#endif
