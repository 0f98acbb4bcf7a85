// SPDX-License-Identifier: MIT-0
// cuFile's transfers between files and GPU memory. Where ROCm has hipFile, this is hipFile.
// Elsewhere the same calls copy through host memory, as cuFile's own do on a machine without its
// driver.
#ifndef HIPSHIFT_DIRECT_STORAGE_H
#define HIPSHIFT_DIRECT_STORAGE_H

#include "c_api.h"

#if !HIPSHIFT_FOR_AMD
#if __has_include(<cufile.h>)
#include <cufile.h>
#endif
#elif __has_include(<hipfile.h>)
#include <hipfile.h>
#else

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/types.h>
#include <unistd.h>

#define HIPFILE_BASE_ERR 5000
#define HIPSHIFT_FILE_CODES(CODE)                                                                  \
  CODE(DriverNotInitialized, 1)                                                                    \
  CODE(DriverInvalidProps, 2)                                                                      \
  CODE(DriverUnsupportedLimit, 3)                                                                  \
  CODE(DriverVersionMismatch, 4)                                                                   \
  CODE(DriverVersionReadError, 5)                                                                  \
  CODE(DriverClosing, 6)                                                                           \
  CODE(PlatformNotSupported, 7)                                                                    \
  CODE(IONotSupported, 8)                                                                          \
  CODE(DeviceNotSupported, 9)                                                                      \
  CODE(DriverError, 10)                                                                            \
  CODE(HipDriverError, 11)                                                                         \
  CODE(HipPointerInvalid, 12)                                                                      \
  CODE(HipMemoryTypeInvalid, 13)                                                                   \
  CODE(HipPointerRangeError, 14)                                                                   \
  CODE(HipContextMismatch, 15)                                                                     \
  CODE(InvalidMappingSize, 16)                                                                     \
  CODE(InvalidMappingRange, 17)                                                                    \
  CODE(InvalidFileType, 18)                                                                        \
  CODE(InvalidFileOpenFlag, 19)                                                                    \
  CODE(DIONotSet, 20)                                                                              \
  CODE(InvalidValue, 22)                                                                           \
  CODE(MemoryAlreadyRegistered, 23)                                                                \
  CODE(MemoryNotRegistered, 24)                                                                    \
  CODE(PermissionDenied, 25)                                                                       \
  CODE(DriverAlreadyOpen, 26)                                                                      \
  CODE(HandleNotRegistered, 27)                                                                    \
  CODE(HandleAlreadyRegistered, 28)                                                                \
  CODE(DeviceNotFound, 29)                                                                         \
  CODE(InternalError, 30)                                                                          \
  CODE(GetNewFDFailed, 31)                                                                         \
  CODE(DriverSetupError, 33)                                                                       \
  CODE(IODisabled, 34)                                                                             \
  CODE(BatchSubmitFailed, 35)                                                                      \
  CODE(GPUMemoryPinningFailed, 36)                                                                 \
  CODE(BatchFull, 37)                                                                              \
  CODE(AsyncNotSupported, 38)

#define HIPSHIFT_FILE_CODE(NAME, NUMBER) hipFile##NAME = HIPFILE_BASE_ERR + (NUMBER),
typedef enum hipFileOpError {
  HIPSHIFT_FILE_CODES(HIPSHIFT_FILE_CODE) hipFileSuccess = 0
} hipFileOpError_t;
#undef HIPSHIFT_FILE_CODE

typedef struct hipFileError {
  hipFileOpError_t err;
  hipError_t hip_drv_err;
} hipFileError_t;

typedef enum hipFileFileHandleType {
  hipFileHandleTypeOpaqueFD = 1,
  hipFileHandleTypeOpaqueWin32
} hipFileFileHandleType_t;

typedef struct hipFileDescr {
  hipFileFileHandleType_t type;
  union {
    int fd;
    void *hFile;
  } handle;
  const void *fs_ops;
} hipFileDescr_t;

/// Points to the file's descriptor.
typedef void *hipFileHandle_t;

#define IS_HIPFILE_ERR(CODE) (abs((int)(CODE)) > HIPFILE_BASE_ERR)
#define HIPFILE_ERRSTR(CODE) hipFileGetOpErrorString((hipFileOpError_t)abs((int)(CODE)))
#define HIP_DRV_ERR(STATUS) ((STATUS).hip_drv_err)

HIPSHIFT_C_FUNCTION const char *hipFileGetOpErrorString(hipFileOpError_t Code) {
#define HIPSHIFT_FILE_CODE(NAME, NUMBER)                                                           \
  if (Code == hipFile##NAME)                                                                       \
    return "hipFile" #NAME;
  HIPSHIFT_FILE_CODES(HIPSHIFT_FILE_CODE)
#undef HIPSHIFT_FILE_CODE
  return Code == hipFileSuccess ? "hipFileSuccess" : "unknown hipFile error";
}

HIPSHIFT_C_FUNCTION hipFileError_t hipshift_fileStatus(hipFileOpError_t Code) {
  const hipFileError_t Status = {Code, hipSuccess};
  return Status;
}

HIPSHIFT_C_FUNCTION hipFileError_t hipFileDriverOpen(void) {
  return hipshift_fileStatus(hipFileSuccess);
}
HIPSHIFT_C_FUNCTION hipFileError_t hipFileDriverClose(void) {
  return hipshift_fileStatus(hipFileSuccess);
}

HIPSHIFT_C_FUNCTION hipFileError_t hipFileBufDeregister(const void *Buffer) {
  return hipshift_fileStatus(Buffer ? hipFileSuccess : hipFileInvalidValue);
}

HIPSHIFT_C_FUNCTION hipFileError_t hipFileBufRegister(const void *Buffer, size_t Bytes, int Flags) {
  (void)Flags;
  return hipshift_fileStatus(Buffer && Bytes ? hipFileSuccess : hipFileInvalidValue);
}

HIPSHIFT_C_FUNCTION hipFileError_t hipFileHandleRegister(hipFileHandle_t *Handle,
                                                         hipFileDescr_t *File) {
  if (!Handle || !File || File->type != hipFileHandleTypeOpaqueFD ||
      fcntl(File->handle.fd, F_GETFL) < 0)
    return hipshift_fileStatus(hipFileInvalidValue);
  if (!(*Handle = malloc(sizeof(int))))
    return hipshift_fileStatus(hipFileInternalError);
  *(int *)*Handle = File->handle.fd;
  return hipshift_fileStatus(hipFileSuccess);
}

HIPSHIFT_C_FUNCTION void hipFileHandleDeregister(hipFileHandle_t Handle) { free(Handle); }

#ifndef __cplusplus // Strict C hides these.
ssize_t pread(int, void *, size_t, off_t);
ssize_t pwrite(int, const void *, size_t, off_t);
#endif

/// Returns the bytes moved, or -1 with errno, or an error code negated.
HIPSHIFT_C_FUNCTION ssize_t hipshift_transferFile(hipFileHandle_t Handle, char *Memory,
                                                  size_t Bytes, off_t Start, int Writes) {
  const size_t Piece = Bytes < (16u << 20) ? Bytes : (16u << 20);
  if (!Handle || !Memory || Start < 0)
    return -(ssize_t)hipFileInvalidValue;
  const int File = *(int *)Handle;
  // cuFile takes any offset and size in a file that is opened with O_DIRECT. The kernel does not,
  // so the flag is cleared.
  const int Flags = fcntl(File, F_GETFL);
  if (Flags < 0 || ((Flags & __O_DIRECT) && fcntl(File, F_SETFL, Flags & ~__O_DIRECT) < 0))
    return -1;
  char *const Host = (char *)malloc(Piece + 1);
  ssize_t Done = Host ? 0 : -1;
  while (Done >= 0 && (size_t)Done < Bytes) {
    const size_t Wanted = Bytes - (size_t)Done < Piece ? Bytes - (size_t)Done : Piece;
    if (Writes && hipMemcpy(Host, Memory + Done, Wanted, hipMemcpyDefault) != hipSuccess) {
      Done = -(ssize_t)hipFileHipDriverError;
      break;
    }
    const ssize_t Moved =
        Writes ? pwrite(File, Host, Wanted, Start + Done) : pread(File, Host, Wanted, Start + Done);
    if (Moved == 0)
      break;
    if (Moved < 0)
      Done = errno == EINTR ? Done : -1;
    else if (!Writes &&
             hipMemcpy(Memory + Done, Host, (size_t)Moved, hipMemcpyDefault) != hipSuccess)
      Done = -(ssize_t)hipFileHipDriverError;
    else
      Done += Moved;
  }
  const int Cause = errno;
  free(Host);
  errno = Cause;
  return Done;
}

HIPSHIFT_C_FUNCTION ssize_t hipFileRead(hipFileHandle_t Handle, void *Buffer, size_t Bytes,
                                        off_t InFile, off_t InBuffer) {
  return hipshift_transferFile(Handle, Buffer ? (char *)Buffer + InBuffer : NULL, Bytes, InFile, 0);
}

HIPSHIFT_C_FUNCTION ssize_t hipFileWrite(hipFileHandle_t Handle, const void *Buffer, size_t Bytes,
                                         off_t InFile, off_t InBuffer) {
  return hipshift_transferFile(Handle, Buffer ? (char *)Buffer + InBuffer : NULL, Bytes, InFile, 1);
}

#endif
#endif
