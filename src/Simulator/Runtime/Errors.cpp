#include "Simulator/Runtime/Api.h"
#include <utility>

namespace hipshift::sim {
namespace {

thread_local hipError_t LastError = hipSuccess;

const char *nameOf(hipError_t Error) {
#define HIP_ERROR(Name)                                                                            \
  if (Error == (Name))                                                                             \
    return #Name;
#include "ErrorNames.def"
  return "hipErrorUnknown";
}

const char *textOf(hipError_t Error) {
  static constexpr std::pair<hipError_t, const char *> Texts[] = {
      {hipSuccess, "no error"},
      {hipErrorInvalidValue, "invalid argument"},
      {hipErrorOutOfMemory, "out of memory"},
      {hipErrorInvalidConfiguration, "invalid configuration argument"},
      {hipErrorInvalidPitchValue, "invalid pitch argument"},
      {hipErrorInvalidSymbol, "invalid device symbol"},
      {hipErrorInvalidDevicePointer, "invalid device pointer"},
      {hipErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
      {hipErrorInvalidDeviceFunction, "invalid device function"},
      {hipErrorNoDevice, "no ROCm-capable device is detected"},
      {hipErrorInvalidDevice, "invalid device ordinal"},
      {hipErrorInvalidImage, "device kernel image is invalid"},
      {hipErrorUnsupportedLimit, "limit is not supported on this architecture"},
      {hipErrorFileNotFound, "file not found"},
      {hipErrorInvalidHandle, "invalid resource handle"},
      {hipErrorIllegalState, "the operation cannot be performed in the present state"},
      {hipErrorNotFound, "named symbol not found"},
      {hipErrorNotReady, "device not ready"},
      {hipErrorHostMemoryAlreadyRegistered,
       "part or all of the requested memory range is already mapped"},
      {hipErrorHostMemoryNotRegistered,
       "pointer does not correspond to a registered memory region"},
      {hipErrorLaunchFailure, "unspecified launch failure"},
      {hipErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"},
      {hipErrorNotSupported, "operation not supported"},
      {hipErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"},
      {hipErrorStreamCaptureUnmatched, "capture was not ended in the same stream as it began"},
      {hipErrorCapturedEvent,
       "operation not permitted on an event last recorded in a capturing stream"},
      {hipErrorUnknown, "unknown error"}};
  for (auto [Known, Text] : Texts)
    if (Known == Error)
      return Text;
  unsupported(format("the text of %s", nameOf(Error)));
}

} // namespace

hipError_t api(const std::function<void()> &Body) {
  auto Lock = lockRuntime();
  try {
    Body();
  } catch (hipError_t Error) {
    return LastError = Error;
  }
  // Before HIP 7, and unlike CUDA, a call that succeeds hides an earlier error.
  if (isHip6())
    LastError = hipSuccess;
  return hipSuccess;
}

} // namespace hipshift::sim

using namespace hipshift::sim;

extern "C" {

hipError_t hipGetLastError() { return std::exchange(LastError, hipSuccess); }
hipError_t hipExtGetLastError() { return hipGetLastError(); }
hipError_t hipPeekAtLastError() { return LastError; }
const char *hipGetErrorName(hipError_t Error) { return nameOf(Error); }
const char *hipGetErrorString(hipError_t Error) { return textOf(Error); }
hipError_t hipDrvGetErrorName(hipError_t Error, const char **Name) {
  return answer(Name, nameOf(Error));
}
hipError_t hipDrvGetErrorString(hipError_t Error, const char **Text) {
  return answer(Text, textOf(Error));
}

} // extern "C"
