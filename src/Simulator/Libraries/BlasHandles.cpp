// hipBLAS's handles, and its copies of vectors and matrices.

#include "Simulator/Libraries/BlasCall.h"

namespace hipshift::sim {
namespace {

template <auto Member, class T> void set(BlasCall Call, T Value) { Call.Handle.*Member = Value; }

template <auto Member, class T> void get(BlasCall Call, T *Value) {
  insist(Value, HIPBLAS_STATUS_INVALID_VALUE);
  *Value = Call.Handle.*Member;
}

/// hipBLAS declares cuBLAS's other modes, and refuses them on AMD.
void setMathMode(BlasCall Call, hipblasMath_t Mode) {
  insist(Mode == HIPBLAS_DEFAULT_MATH || Mode == HIPBLAS_XF32_XDL_MATH,
         HIPBLAS_STATUS_NOT_SUPPORTED);
  Call.Handle.MathMode = Mode;
}

void setWorkspace(BlasCall, void *, size_t) {}
void destroy(BlasCall Call) { handles<BlasHandle>().destroy(&Call.Handle); }

/// With no stream, it waits.
hipblasStatus_t copyMatrix(int Rows, int Columns, i64 Size, const void *From, int FromPitch,
                           void *To, int ToPitch, std::optional<hipStream_t> Stream) {
  if (!Rows || !Columns)
    return HIPBLAS_STATUS_SUCCESS;
  if (Rows < 0 || Columns < 0 || Size <= 0 || FromPitch < Rows || ToPitch < Rows || !From || !To)
    return HIPBLAS_STATUS_INVALID_VALUE;
  // Columns with no gaps between them are one row to copy.
  bool Whole = FromPitch == Rows && ToPitch == Rows;
  auto Copy = [&] {
    return hipMemcpy2DAsync(To, ToPitch * Size, From, FromPitch * Size,
                            Rows * Size * (Whole ? Columns : 1), Whole ? 1 : Columns,
                            hipMemcpyDefault, Stream.value_or(nullptr));
  };
  return (Stream ? Copy() : blocking(nullptr, Copy)) ? HIPBLAS_STATUS_INTERNAL_ERROR
                                                     : HIPBLAS_STATUS_SUCCESS;
}

} // namespace

#define HIPSHIFT_BLAS_SETTING(NAME, TYPE)                                                          \
  constexpr auto Setter##NAME = set<&BlasHandle::NAME, TYPE>;                                      \
  HIPSHIFT_BLAS(Set##NAME, HIP_R_32F, Setter##NAME)
#define HIPSHIFT_BLAS_GETTING(NAME, TYPE)                                                          \
  constexpr auto Getter##NAME = get<&BlasHandle::NAME, TYPE>;                                      \
  HIPSHIFT_BLAS(Get##NAME, HIP_R_32F, Getter##NAME)

// clang-format off
HIPSHIFT_BLAS_SETTING(Stream, hipStream_t)
HIPSHIFT_BLAS_GETTING(Stream, hipStream_t)
HIPSHIFT_BLAS_SETTING(PointerMode, hipblasPointerMode_t)
HIPSHIFT_BLAS_GETTING(PointerMode, hipblasPointerMode_t)
HIPSHIFT_BLAS_SETTING(AtomicsMode, hipblasAtomicsMode_t)
HIPSHIFT_BLAS_GETTING(AtomicsMode, hipblasAtomicsMode_t)
HIPSHIFT_BLAS_GETTING(MathMode, hipblasMath_t)
HIPSHIFT_BLAS(SetMathMode, HIP_R_32F, setMathMode)
HIPSHIFT_BLAS(SetWorkspace, HIP_R_32F, setWorkspace)
HIPSHIFT_BLAS(Destroy, HIP_R_32F, destroy)
// clang-format on

} // namespace hipshift::sim

using namespace hipshift::sim;

extern "C" {

hipblasStatus_t hipblasCreate(hipblasHandle_t *Handle) {
  return libraryApi<hipblasStatus_t>([&] {
    insist(Handle, HIPBLAS_STATUS_HANDLE_IS_NULLPTR);
    *Handle = handles<BlasHandle>().create();
  });
}

hipblasStatus_t hipblasSetMatrix(int Rows, int Columns, int Size, const void *From, int FromPitch,
                                 void *To, int ToPitch) {
  return copyMatrix(Rows, Columns, Size, From, FromPitch, To, ToPitch, std::nullopt);
}
hipblasStatus_t hipblasGetMatrix(int Rows, int Columns, int Size, const void *From, int FromPitch,
                                 void *To, int ToPitch) {
  return copyMatrix(Rows, Columns, Size, From, FromPitch, To, ToPitch, std::nullopt);
}
hipblasStatus_t hipblasSetMatrixAsync(int Rows, int Columns, int Size, const void *From,
                                      int FromPitch, void *To, int ToPitch, hipStream_t Stream) {
  return copyMatrix(Rows, Columns, Size, From, FromPitch, To, ToPitch, Stream);
}
hipblasStatus_t hipblasGetMatrixAsync(int Rows, int Columns, int Size, const void *From,
                                      int FromPitch, void *To, int ToPitch, hipStream_t Stream) {
  return copyMatrix(Rows, Columns, Size, From, FromPitch, To, ToPitch, Stream);
}
hipblasStatus_t hipblasSetVector(int Count, int Size, const void *From, int FromStep, void *To,
                                 int ToStep) {
  return copyMatrix(1, Count, Size, From, FromStep, To, ToStep, std::nullopt);
}
hipblasStatus_t hipblasGetVector(int Count, int Size, const void *From, int FromStep, void *To,
                                 int ToStep) {
  return copyMatrix(1, Count, Size, From, FromStep, To, ToStep, std::nullopt);
}
hipblasStatus_t hipblasSetVectorAsync(int Count, int Size, const void *From, int FromStep, void *To,
                                      int ToStep, hipStream_t Stream) {
  return copyMatrix(1, Count, Size, From, FromStep, To, ToStep, Stream);
}
hipblasStatus_t hipblasGetVectorAsync(int Count, int Size, const void *From, int FromStep, void *To,
                                      int ToStep, hipStream_t Stream) {
  return copyMatrix(1, Count, Size, From, FromStep, To, ToStep, Stream);
}

const char *hipblasStatusToString(hipblasStatus_t Status) {
  static constexpr const char *Names[] = {
      "HIPBLAS_STATUS_SUCCESS",        "HIPBLAS_STATUS_NOT_INITIALIZED",
      "HIPBLAS_STATUS_ALLOC_FAILED",   "HIPBLAS_STATUS_INVALID_VALUE",
      "HIPBLAS_STATUS_MAPPING_ERROR",  "HIPBLAS_STATUS_EXECUTION_FAILED",
      "HIPBLAS_STATUS_INTERNAL_ERROR", "HIPBLAS_STATUS_NOT_SUPPORTED",
      "HIPBLAS_STATUS_ARCH_MISMATCH",  "HIPBLAS_STATUS_HANDLE_IS_NULLPTR",
      "HIPBLAS_STATUS_INVALID_ENUM",   "HIPBLAS_STATUS_UNKNOWN"};
  return size_t(Status) < std::size(Names) ? Names[Status] : "<undefined hipblasStatus_t value>";
}

} // extern "C"
