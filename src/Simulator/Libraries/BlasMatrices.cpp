// hipBLAS's routines on matrices: BLAS's level 3, and the batched solvers, which are LAPACK's.

#include "Simulator/Libraries/BlasCall.h"

namespace hipshift::sim {
namespace {

using enum BlasArgument::Role;
using Data = const void *;
using Complex = std::complex<f64>;
using Operation = hipblasOperation_t;

void multiply(const BlasCall &Call, Operation OfA, Operation OfB, int M, int N, int K, Data Alpha,
              const BlasStorage &A, int PitchA, const BlasStorage &B, int PitchB, Data Beta,
              const BlasStorage &C, int PitchC) {
  Call.run("gemm", {OfA, OfB, M, N, K, Call.scalar(Alpha), Call.input(A, OfA, M, K, PitchA),
                    Call.input(B, OfB, K, N, PitchB), Call.scalar(Beta),
                    Call.matrix(Update, C, M, N, PitchC)});
}

void gemmStrided(BlasCall Call, Operation OfA, Operation OfB, int M, int N, int K, Data Alpha,
                 Data A, int PitchA, i64 StrideA, Data B, int PitchB, i64 StrideB, Data Beta,
                 Data C, int PitchC, i64 StrideC, int Batch) {
  Call.Batch = Batch;
  multiply(Call, OfA, OfB, M, N, K, Alpha, {A, StrideA}, PitchA, {B, StrideB}, PitchB, Beta,
           {C, StrideC}, PitchC);
}

void gemmBatched(BlasCall Call, Operation OfA, Operation OfB, int M, int N, int K, Data Alpha,
                 Data A, int PitchA, Data B, int PitchB, Data Beta, Data C, int PitchC, int Batch) {
  Call.Batch = Batch;
  multiply(Call, OfA, OfB, M, N, K, Alpha, BlasStorage::list(A), PitchA, BlasStorage::list(B),
           PitchB, Beta, BlasStorage::list(C), PitchC);
}

void gemm(BlasCall Call, Operation OfA, Operation OfB, int M, int N, int K, Data Alpha, Data A,
          int PitchA, Data B, int PitchB, Data Beta, Data C, int PitchC) {
  multiply(Call, OfA, OfB, M, N, K, Alpha, A, PitchA, B, PitchB, Beta, C, PitchC);
}

/// hipBLAS has fewer mixes of types than cuBLAS, and refuses the others.
void chooseTypes(BlasCall &Call, hipDataType TypeA, hipDataType TypeB, hipDataType TypeC,
                 hipblasComputeType_t Compute) {
  struct Mix {
    hipDataType Factors, Sums;
    hipblasComputeType_t Compute;
    hipDataType Scalars, Native;
  };
  static constexpr Mix Mixes[] = {
      {HIP_R_16F, HIP_R_16F, HIPBLAS_COMPUTE_16F, HIP_R_16F, HIP_R_32F},
      {HIP_R_16F, HIP_R_16F, HIPBLAS_COMPUTE_32F, HIP_R_32F, HIP_R_32F},
      {HIP_R_16F, HIP_R_32F, HIPBLAS_COMPUTE_32F, HIP_R_32F, HIP_R_32F},
      {HIP_R_16BF, HIP_R_16BF, HIPBLAS_COMPUTE_32F, HIP_R_32F, HIP_R_32F},
      {HIP_R_16BF, HIP_R_32F, HIPBLAS_COMPUTE_32F, HIP_R_32F, HIP_R_32F},
      {HIP_R_32F, HIP_R_32F, HIPBLAS_COMPUTE_32F, HIP_R_32F, HIP_R_32F},
      {HIP_R_64F, HIP_R_64F, HIPBLAS_COMPUTE_64F, HIP_R_64F, HIP_R_64F},
      {HIP_R_8I, HIP_R_32I, HIPBLAS_COMPUTE_32I, HIP_R_32I, HIP_R_64F},
      {HIP_C_32F, HIP_C_32F, HIPBLAS_COMPUTE_32F, HIP_C_32F, HIP_C_32F},
      {HIP_C_64F, HIP_C_64F, HIPBLAS_COMPUTE_64F, HIP_C_64F, HIP_C_64F}};
  constexpr int FirstOldType = 150;
  if (int(TypeA) >= FirstOldType && isHip6())
    unsupported(format("%s without HIPBLAS_V2", Call.Name));
  const Mix *Found = std::ranges::find_if(Mixes, [&](const Mix &Known) {
    return Known.Factors == TypeA && Known.Factors == TypeB && Known.Sums == TypeC &&
           Known.Compute == Compute;
  });
  insist(Found != std::end(Mixes), HIPBLAS_STATUS_NOT_SUPPORTED);
  Call.Stored = Found->Scalars;
  Call.Type = Found->Native;
}

void gemmStridedEx(BlasCall Call, Operation OfA, Operation OfB, int M, int N, int K, Data Alpha,
                   Data A, hipDataType TypeA, int PitchA, i64 StrideA, Data B, hipDataType TypeB,
                   int PitchB, i64 StrideB, Data Beta, Data C, hipDataType TypeC, int PitchC,
                   i64 StrideC, int Batch, hipblasComputeType_t Compute,
                   hipblasGemmAlgo_t Algorithm) {
  insist(Algorithm == HIPBLAS_GEMM_DEFAULT, HIPBLAS_STATUS_INVALID_ENUM);
  chooseTypes(Call, TypeA, TypeB, TypeC, Compute);
  Call.Batch = Batch;
  multiply(Call, OfA, OfB, M, N, K, Alpha, BlasStorage(A, StrideA).of(TypeA), PitchA,
           BlasStorage(B, StrideB).of(TypeB), PitchB, Beta, BlasStorage(C, StrideC).of(TypeC),
           PitchC);
}

void gemmBatchedEx(BlasCall Call, Operation OfA, Operation OfB, int M, int N, int K, Data Alpha,
                   Data A, hipDataType TypeA, int PitchA, Data B, hipDataType TypeB, int PitchB,
                   Data Beta, Data C, hipDataType TypeC, int PitchC, int Batch,
                   hipblasComputeType_t Compute, hipblasGemmAlgo_t Algorithm) {
  insist(Algorithm == HIPBLAS_GEMM_DEFAULT, HIPBLAS_STATUS_INVALID_ENUM);
  chooseTypes(Call, TypeA, TypeB, TypeC, Compute);
  Call.Batch = Batch;
  multiply(Call, OfA, OfB, M, N, K, Alpha, BlasStorage::list(A).of(TypeA), PitchA,
           BlasStorage::list(B).of(TypeB), PitchB, Beta, BlasStorage::list(C).of(TypeC), PitchC);
}

void gemmEx(BlasCall Call, Operation OfA, Operation OfB, int M, int N, int K, Data Alpha, Data A,
            hipDataType TypeA, int PitchA, Data B, hipDataType TypeB, int PitchB, Data Beta, Data C,
            hipDataType TypeC, int PitchC, hipblasComputeType_t Compute,
            hipblasGemmAlgo_t Algorithm) {
  gemmStridedEx(Call, OfA, OfB, M, N, K, Alpha, A, TypeA, PitchA, 0, B, TypeB, PitchB, 0, Beta, C,
                TypeC, PitchC, 0, 1, Compute, Algorithm);
}

/// The square matrix that multiplies one of M by N from this side.
BlasArgument square(const BlasCall &Call, hipblasSideMode_t Side, const BlasStorage &A, int M,
                    int N, int Pitch) {
  int Order = Side == HIPBLAS_SIDE_LEFT ? M : N;
  return Call.matrix(Input, A, Order, Order, Pitch);
}

template <bool Hermitian>
void symm(BlasCall Call, hipblasSideMode_t Side, hipblasFillMode_t Triangle, int M, int N,
          Data Alpha, Data A, int PitchA, Data B, int PitchB, Data Beta, Data C, int PitchC) {
  Call.run(Hermitian ? "hemm" : "symm",
           {Side, Triangle, M, N, Call.scalar(Alpha), square(Call, Side, A, M, N, PitchA),
            Call.matrix(Input, B, M, N, PitchB), Call.scalar(Beta),
            Call.matrix(Update, C, M, N, PitchC)});
}

template <bool Hermitian>
void syrk(BlasCall Call, hipblasFillMode_t Triangle, Operation OfA, int N, int K, Data Alpha,
          Data A, int PitchA, Data Beta, Data C, int PitchC) {
  insist(!Call.isComplex() || OfA != (Hermitian ? HIPBLAS_OP_T : HIPBLAS_OP_C),
         HIPBLAS_STATUS_INVALID_VALUE);
  auto Factor = [&](Data Where) { return Hermitian ? Call.realScalar(Where) : Call.scalar(Where); };
  Call.run(Hermitian ? "herk" : "syrk",
           {Triangle, OfA, N, K, Factor(Alpha), Call.input(A, OfA, N, K, PitchA), Factor(Beta),
            Call.matrix(Update, C, N, N, PitchC)});
}

void triangular(const BlasCall &Call, const char *Stem, hipblasSideMode_t Side,
                hipblasFillMode_t Triangle, Operation OfA, hipblasDiagType_t Diagonal, int M, int N,
                Data Alpha, const BlasStorage &A, int PitchA, const BlasStorage &B, int PitchB) {
  Call.run(Stem, {Side, Triangle, OfA, Diagonal, M, N, Call.scalar(Alpha),
                  square(Call, Side, A, M, N, PitchA), Call.matrix(Update, B, M, N, PitchB)});
}

void trsm(BlasCall Call, hipblasSideMode_t Side, hipblasFillMode_t Triangle, Operation OfA,
          hipblasDiagType_t Diagonal, int M, int N, Data Alpha, Data A, int PitchA, Data B,
          int PitchB) {
  triangular(Call, "trsm", Side, Triangle, OfA, Diagonal, M, N, Alpha, A, PitchA, B, PitchB);
}

void trsmBatched(BlasCall Call, hipblasSideMode_t Side, hipblasFillMode_t Triangle, Operation OfA,
                 hipblasDiagType_t Diagonal, int M, int N, Data Alpha, Data A, int PitchA, Data B,
                 int PitchB, int Batch) {
  Call.Batch = Batch;
  triangular(Call, "trsm", Side, Triangle, OfA, Diagonal, M, N, Alpha, BlasStorage::list(A), PitchA,
             BlasStorage::list(B), PitchB);
}

/// BLAS works in place where hipBLAS has a result of its own.
void copyMatrix(const BlasCall &Call, int M, int N, const BlasStorage &From, int FromPitch,
                const BlasStorage &To, int ToPitch) {
  Call.run("lacpy", {'A', M, N, Call.matrix(Input, From, M, N, FromPitch),
                     Call.matrix(Output, To, M, N, ToPitch)});
}

void trmm(BlasCall Call, hipblasSideMode_t Side, hipblasFillMode_t Triangle, Operation OfA,
          hipblasDiagType_t Diagonal, int M, int N, Data Alpha, Data A, int PitchA, Data B,
          int PitchB, Data C, int PitchC) {
  if (B != C)
    copyMatrix(Call, M, N, B, PitchB, C, PitchC);
  triangular(Call, "trmm", Side, Triangle, OfA, Diagonal, M, N, Alpha, A, PitchA, C, PitchC);
}

/// BLAS lacks geam and dgmm. They work on complex doubles, and a matrix is followed by its pitch.
Complex &itemOf(void *const *Matrix, i64 Row, i64 Column) {
  return static_cast<Complex *>(Matrix[0])[Row + Column * readAs<int>(Matrix[1])];
}

/// The arguments are the operation's letter, the factor and the matrix.
Complex termOf(void *const *Term, int Row, int Column) {
  int Letter = readAs<int>(Term[0]);
  Complex Factor = readAs<Complex>(Term[1]);
  if (Factor == 0.0)
    return 0;
  Complex Item = Letter == 'N' ? itemOf(Term + 2, Row, Column) : itemOf(Term + 2, Column, Row);
  return Factor * (Letter == 'C' ? std::conj(Item) : Item);
}

void geam(BlasCall Call, Operation OfA, Operation OfB, int M, int N, Data Alpha, Data A, int PitchA,
          Data Beta, Data B, int PitchB, Data C, int PitchC) {
  auto Add = [](void *const *Given) {
    for (int Column = 0; Column < readAs<int>(Given[1]); ++Column)
      for (int Row = 0; Row < readAs<int>(Given[0]); ++Row)
        itemOf(Given + 10, Row, Column) =
            termOf(Given + 2, Row, Column) + termOf(Given + 6, Row, Column);
  };
  insist((A != C || (OfA == HIPBLAS_OP_N && PitchA == PitchC)) &&
             (B != C || (OfB == HIPBLAS_OP_N && PitchB == PitchC)),
         HIPBLAS_STATUS_INVALID_VALUE);
  Call.Type = HIP_C_64F;
  Call.run(Add,
           {M, N, OfA, Call.scalar(Alpha), Call.input(A, OfA, M, N, PitchA), OfB, Call.scalar(Beta),
            Call.input(B, OfB, M, N, PitchB), Call.matrix(Output, C, M, N, PitchC)});
}

void dgmm(BlasCall Call, hipblasSideMode_t Side, int M, int N, Data A, int PitchA, Data X,
          int StepX, Data C, int PitchC) {
  auto Scale = [](void *const *Given) {
    bool Left = readAs<int>(Given[0]) == 'L';
    int Rows = readAs<int>(Given[1]), Columns = readAs<int>(Given[2]);
    // A vector with a negative step starts at its far end.
    int First = readAs<int>(Given[6]) < 0 ? (Left ? Rows : Columns) - 1 : 0;
    for (int Column = 0; Column < Columns; ++Column)
      for (int Row = 0; Row < Rows; ++Row)
        itemOf(Given + 7, Row, Column) =
            itemOf(Given + 3, Row, Column) * itemOf(Given + 5, 0, (Left ? Row : Column) - First);
  };
  Call.Type = HIP_C_64F;
  Call.run(Scale, {Side, M, N, Call.matrix(Input, A, M, N, PitchA),
                   Call.vector(Input, X, Side == HIPBLAS_SIDE_LEFT ? M : N, StepX),
                   Call.matrix(Output, C, M, N, PitchC)});
}

BlasArgument pivots(const BlasCall &Call, BlasArgument::Role Use, Data Pivots, int N) {
  if (!Pivots && N)
    unsupported(format("%s with no pivots", Call.Name));
  return Call.integers(Use, {Pivots, N}, N);
}

void getrf(BlasCall Call, int N, Data A, int PitchA, Data Pivots, Data Outcomes, int Batch) {
  Call.Batch = Batch;
  Call.run("getrf", {N, N, Call.matrix(Update, BlasStorage::list(A), N, N, PitchA),
                     pivots(Call, Output, Pivots, N), Call.integers(Output, {Outcomes, 1}, 1)});
}

void getrs(BlasCall Call, Operation OfA, int N, int Sides, Data A, int PitchA, Data Pivots, Data B,
           int PitchB, int *Outcome, int Batch) {
  insist(Outcome, HIPBLAS_STATUS_INVALID_VALUE);
  Call.Batch = Batch;
  Call.run("getrs",
           {OfA, N, Sides, Call.matrix(Input, BlasStorage::list(A), N, N, PitchA),
            pivots(Call, Input, Pivots, N),
            Call.matrix(Update, BlasStorage::list(B), N, Sides, PitchB), Call.workspace(1)});
  *Outcome = 0;
}

void getri(BlasCall Call, int N, Data A, int PitchA, Data Pivots, Data C, int PitchC, Data Outcomes,
           int Batch) {
  Call.Batch = Batch;
  copyMatrix(Call, N, N, BlasStorage::list(A), PitchA, BlasStorage::list(C), PitchC);
  Call.run("getri", {N, Call.matrix(Update, BlasStorage::list(C), N, N, PitchC),
                     pivots(Call, Input, Pivots, N), Call.workspace(N), std::max(N, 1),
                     Call.integers(Output, {Outcomes, 1}, 1)});
}

void gels(BlasCall Call, Operation OfA, int M, int N, int Sides, Data A, int PitchA, Data B,
          int PitchB, int *Outcome, Data Outcomes, int Batch) {
  insist(Outcome && OfA != (Call.isComplex() ? HIPBLAS_OP_T : HIPBLAS_OP_C),
         HIPBLAS_STATUS_INVALID_VALUE);
  Call.Batch = Batch;
  int Room = 2 * std::max({std::min(M, N), Sides, 1});
  Call.run("gels", {OfA, M, N, Sides, Call.matrix(Update, BlasStorage::list(A), M, N, PitchA),
                    Call.matrix(Update, BlasStorage::list(B), std::max(M, N), Sides, PitchB),
                    Call.workspace(Room), Room, Call.integers(Output, {Outcomes, 1}, 1)});
  *Outcome = 0;
}

} // namespace

// clang-format off
HIPSHIFT_BLAS_ALL(gemm, gemm)
HIPSHIFT_BLAS_ALL(gemmBatched, gemmBatched)
HIPSHIFT_BLAS_ALL(gemmStridedBatched, gemmStrided)
HIPSHIFT_BLAS(Hgemm, HIP_R_16F, gemm)
HIPSHIFT_BLAS(HgemmBatched, HIP_R_16F, gemmBatched)
HIPSHIFT_BLAS(HgemmStridedBatched, HIP_R_16F, gemmStrided)
HIPSHIFT_BLAS(GemmEx, HIP_R_32F, gemmEx)
HIPSHIFT_BLAS(GemmBatchedEx, HIP_R_32F, gemmBatchedEx)
HIPSHIFT_BLAS(GemmStridedBatchedEx, HIP_R_32F, gemmStridedEx)
HIPSHIFT_BLAS_ALL(symm, symm<false>)
HIPSHIFT_BLAS_COMPLEX(hemm, symm<true>)
HIPSHIFT_BLAS_ALL(syrk, syrk<false>)
HIPSHIFT_BLAS_COMPLEX(herk, syrk<true>)
HIPSHIFT_BLAS_ALL(trsm, trsm)
HIPSHIFT_BLAS_ALL(trsmBatched, trsmBatched)
HIPSHIFT_BLAS_ALL(trmm, trmm)
HIPSHIFT_BLAS_ALL(geam, geam)
HIPSHIFT_BLAS_ALL(dgmm, dgmm)
HIPSHIFT_BLAS_ALL(getrfBatched, getrf)
HIPSHIFT_BLAS_ALL(getrsBatched, getrs)
HIPSHIFT_BLAS_ALL(getriBatched, getri)
HIPSHIFT_BLAS_ALL(gelsBatched, gels)
// clang-format on

} // namespace hipshift::sim
