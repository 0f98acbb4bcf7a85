// Device code: what the compiler registers when a program or library starts, and what a program
// loads as a module.

#ifndef HIPSHIFT_SIMULATOR_RUNTIME_MODULE_H
#define HIPSHIFT_SIMULATOR_RUNTIME_MODULE_H

#include "Simulator/Loader/CodeObject.h"
#include "Simulator/Runtime/Api.h"

namespace hipshift::sim {

/// The kernel whose host handle is Function.
const KernelInfo &kernelOf(const void *Function);
/// The device variable whose host shadow is Symbol.
std::span<u8> variableOf(const void *Symbol);

inline const KernelInfo &kernelOf(hipFunction_t Function) {
  require(Function, hipErrorInvalidHandle);
  return *reinterpret_cast<const KernelInfo *>(Function);
}

} // namespace hipshift::sim

#endif
