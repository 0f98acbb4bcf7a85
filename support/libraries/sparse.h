// SPDX-License-Identifier: MIT-0
// Arguments that hipSPARSE takes otherwise than cuSPARSE does.
#ifndef HIPSHIFT_SPARSE_H
#define HIPSHIFT_SPARSE_H

#include "c_api.h"

#if HIPSHIFT_FOR_AMD
#include <hipsparse/hipsparse.h>
typedef hipsparseSpMMAlg_t hipshift_SpMMAlgorithm;
#else
#include <cusparse.h>
typedef cusparseSpMMAlg_t hipshift_SpMMAlgorithm;
#endif

// hipSPARSE's second algorithm for CSR gives wrong products. All compute the same in cuSPARSE.
HIPSHIFT_FUNCTION(hipshift_SpMMAlgorithm, spmmAlgorithm, (hipshift_SpMMAlgorithm Chosen), {
  return HIPSHIFT_FOR_VENDOR(
      Chosen == HIPSPARSE_SPMM_CSR_ALG2 ? HIPSPARSE_SPMM_ALG_DEFAULT : Chosen, Chosen);
})

#ifdef __cplusplus

#include <climits>
#include <cstddef>

namespace hipshift {

// A buffer size that cuSPARSE writes to an int and hipSPARSE to a size_t. Stands for the int in one
// call, and sets it at the end of the statement. A size that no int holds becomes -1, which no
// allocation grants.
class IntSize {
public:
  explicit IntSize(int *Target) : Out(Target) {}
  IntSize(const IntSize &) = delete;
  IntSize &operator=(const IntSize &) = delete;
  ~IntSize() {
    if (Widened)
      *Out = Size <= INT_MAX ? static_cast<int>(Size) : -1;
  }

  operator int *() { return Out; }
  operator std::size_t *() {
    Widened = Out != nullptr;
    return Widened ? &Size : nullptr;
  }

private:
  int *Out;
  std::size_t Size = 0;
  bool Widened = false;
};

} // namespace hipshift

#endif

#if HIPSHIFT_FOR_AMD && defined(__cplusplus)
namespace hipshift {

// The old solvers allocated their own work space. Their twins take it after the same arguments.
template <class Measure, class Solve, class... Arguments>
hipsparseStatus_t sparseWithBuffer(Measure SizeOf, Solve Run, Arguments... Given) {
  size_t Bytes = 0;
  void *Buffer = nullptr;
  hipsparseStatus_t Status = SizeOf(Given..., &Bytes);
  if (Status != HIPSPARSE_STATUS_SUCCESS)
    return Status;
  if (hipMalloc(&Buffer, Bytes) != hipSuccess)
    return HIPSPARSE_STATUS_ALLOC_FAILED;
  Status = Run(Given..., Buffer);
  (void)hipFree(Buffer); // This waits for the solver.
  return Status;
}

} // namespace hipshift
#endif

#endif
