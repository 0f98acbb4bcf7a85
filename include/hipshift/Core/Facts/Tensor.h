// Facts about the kernels that multiply on tensor cores.

#ifndef HIPSHIFT_CORE_FACTS_TENSOR_H
#define HIPSHIFT_CORE_FACTS_TENSOR_H

#include "hipshift/Core/Fact.h"

namespace hipshift {

/// This is the name of a kernel that makes matrix products. A template has a fact for each
/// instantiation that differs.
struct ProductKernel : Fact {
  std::string Signature; ///< As in KernelUse.
  Span Brace;
  bool Together = false;    ///< All threads of a block provably make each product together.
  std::vector<Span> Bodies; ///< Its own, and those of the project's functions that it calls.
  HIPSHIFT_MEMBERS(Signature, Brace, Together, Bodies)
};

} // namespace hipshift

#endif
