#include "blas.h"
#include "blas_composed.h"
#include "blas_xt.h"
#include "context.h"
#include "device.h"
#include "graph.h"
#include "half_bits.h"
#include "hints.h"
#include "launch.h"
#include "managed.h"
#include "mapped.h"
#include "old_driver.h"
#include "rand.h"
#include "sparse.h"
#include "surface.h"

// CUDA's cublas.h and cublas_v2.h exclude each other, and hipBLASLt's header is not C.
#if HIPSHIFT_FOR_AMD
#include "blas_legacy.h"
#endif
#ifdef __cplusplus
#include "blas_lt.h"
#else
// curand.h leaves this name to C programs.
int half = 2;
#endif

int lanesOf(int Device) {
  int Lanes = 0;
  return hipshift_getLanes(&Lanes, Device) == hipshift_profilerStop() ? Lanes : 0;
}
