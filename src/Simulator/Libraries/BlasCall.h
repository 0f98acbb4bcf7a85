// Hands one call of hipBLAS to the system's BLAS or LAPACK, which is loaded at the first need.
//
// A routine lists its Fortran arguments. Types that BLAS lacks, such as halves, are converted on
// the way in and out.

#ifndef HIPSHIFT_SIMULATOR_LIBRARIES_BLASCALL_H
#define HIPSHIFT_SIMULATOR_LIBRARIES_BLASCALL_H

#include "Simulator/Libraries/LibraryCall.h"
#include <complex>

// These give ROCm 6 the types of ROCm 7.
#define HIPBLAS_V2
#include <hipblas/hipblas.h>

namespace hipshift::sim {

struct BlasHandle {
  hipStream_t Stream = nullptr;
  hipblasPointerMode_t PointerMode = HIPBLAS_POINTER_MODE_HOST;
  hipblasAtomicsMode_t AtomicsMode = HIPBLAS_ATOMICS_NOT_ALLOWED;
  hipblasMath_t MathMode = HIPBLAS_DEFAULT_MATH;
};

/// Where a matrix or a vector is, or each of a batch of them.
struct BlasStorage {
  BlasStorage(const void *Start = nullptr, i64 Stride = 0) : Start(Start), Stride(Stride) {}
  /// Start is an array of pointers, in the device's memory.
  static BlasStorage list(const void *Start);
  BlasStorage of(hipDataType ItemType) const;

  const void *Start;
  i64 Stride; ///< In items.
  bool IsList = false;
  std::optional<hipDataType> Type; ///< If it is not the routine's own.
};

/// One Fortran argument, or an array and the integer after it that says how it is laid out.
///
/// As in BLAS, an array is not read if the nearest scalar before it is zero.
struct BlasArgument {
  enum Role : u8 { Value, Scalar, Input, Output, Update, Workspace };

  BlasArgument() = default;
  BlasArgument(int Number) : Number(Number) {}
  BlasArgument(hipblasOperation_t Operation);
  BlasArgument(hipblasFillMode_t Triangle);
  BlasArgument(hipblasDiagType_t Diagonal);
  BlasArgument(hipblasSideMode_t Side);

  Role Use = Value;
  int Number = 0; ///< The value, or the leading dimension or increment.
  bool PassesNumber = true;
  BlasStorage Where;
  i64 Rows = 1, Columns = 1;
  hipDataType Stored = HIP_R_32I, Native = HIP_R_32I;
  std::optional<std::complex<f64>> HostValue; ///< Of a scalar that the host passed.
};

class BlasCall {
public:
  using Role = BlasArgument::Role;
  using Arguments = std::vector<BlasArgument>;
  /// Stands in for a routine that BLAS lacks. It gets a pointer for each Fortran argument.
  using Routine = void (*)(void *const *);

  /// Name is the function's in hipBLAS, and Type that of its items.
  BlasCall(const char *Name, hipDataType Type, hipblasHandle_t Handle);

  BlasArgument scalar(const BlasStorage &Where) const;
  BlasArgument realScalar(const void *Where) const;
  BlasArgument matrix(Role Use, const BlasStorage &Where, int Rows, int Columns, int Pitch) const;
  /// The matrix is Rows by Columns after the operation.
  BlasArgument input(const BlasStorage &Where, hipblasOperation_t Operation, int Rows, int Columns,
                     int Pitch) const;
  BlasArgument vector(Role Use, const BlasStorage &Where, int Count, int Step) const;
  BlasArgument integers(Role Use, const BlasStorage &Where, int Count) const;
  BlasArgument workspace(int Count) const;

  /// Stem is the routine's name without the letter of its type.
  void run(const std::string &Stem, const Arguments &List) const;
  void run(Routine Body, const Arguments &List) const;
  /// For a function. The name is whole, and it returns a value of the type Returned.
  void evaluate(const std::string &Function, const Arguments &List, hipDataType Returned,
                const BlasStorage &Result) const;

  char letter() const;
  bool isComplex() const { return Type == HIP_C_32F || Type == HIP_C_64F; }
  hipDataType realType() const {
    return Type == HIP_C_32F || Type == HIP_R_32F ? HIP_R_32F : HIP_R_64F;
  }

  const char *Name;
  BlasHandle &Handle;
  hipDataType Stored; ///< The type of the program's items.
  hipDataType Type;   ///< What to compute in: one of BLAS's four.
  int Batch = 1;

private:
  using Invoker = std::function<void(const LibraryCall &, void *const *)>;
  void submit(const Arguments &List, bool Waits, const Invoker &Invoke) const;
};

/// The entry point of a function of hipBLAS whose first parameter is the handle.
template <auto Body> struct BlasEntry;
template <class... Parameters, void (*Body)(BlasCall, Parameters...)> struct BlasEntry<Body> {
  template <const char *Name, hipDataType Type>
  static hipblasStatus_t enter(hipblasHandle_t Handle, Parameters... Given) {
    return libraryApi<hipblasStatus_t>([&] { Body({Name, Type, Handle}, Given...); });
  }
};

/// Exports Body as hipblasNAME. One body serves all types, as it takes its arrays by `void *`, so
/// the loader is told its address instead of each signature being written out four times.
#define HIPSHIFT_BLAS(NAME, TYPE, BODY)                                                            \
  static constexpr char NameOf##NAME[] = "hipblas" #NAME;                                          \
  extern "C" void *hipshiftFind##NAME() {                                                          \
    return reinterpret_cast<void *>(&BlasEntry<BODY>::enter<NameOf##NAME, TYPE>);                  \
  }                                                                                                \
  [[gnu::ifunc("hipshiftFind" #NAME), gnu::visibility("default")]] void export##NAME() __asm__(    \
      "hipblas" #NAME);
#define HIPSHIFT_BLAS_REAL(NAME, BODY)                                                             \
  HIPSHIFT_BLAS(S##NAME, HIP_R_32F, BODY) HIPSHIFT_BLAS(D##NAME, HIP_R_64F, BODY)
#define HIPSHIFT_BLAS_COMPLEX(NAME, BODY)                                                          \
  HIPSHIFT_BLAS(C##NAME, HIP_C_32F, BODY) HIPSHIFT_BLAS(Z##NAME, HIP_C_64F, BODY)
#define HIPSHIFT_BLAS_ALL(NAME, BODY)                                                              \
  HIPSHIFT_BLAS_REAL(NAME, BODY) HIPSHIFT_BLAS_COMPLEX(NAME, BODY)

} // namespace hipshift::sim

#endif
