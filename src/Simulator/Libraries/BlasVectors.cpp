// hipBLAS's routines on vectors, and on a matrix and a vector: BLAS's levels 1 and 2.

#include "Simulator/Libraries/BlasCall.h"

namespace hipshift::sim {
namespace {

using enum BlasArgument::Role;
using Data = const void *;

/// For the routines of one vector, which do nothing unless its step is positive.
BlasCall::Arguments single(const BlasCall &Call, const BlasStorage &X, int Count, int Step) {
  Count = Step > 0 ? Count : 0;
  return {Count, Call.vector(Input, X, Count, Step)};
}

/// As in scnrm2: the letter of the result, and then that of the items if it is another.
std::string realFunction(const BlasCall &Call, const char *Stem) {
  return (!Call.isComplex()        ? ""
          : Call.Type == HIP_C_32F ? "s"
                                   : "d") +
         (Call.letter() + std::string(Stem));
}

/// For the calls that end in Ex.
void computeIn(BlasCall &Call, hipDataType Type) {
  Call.Type = Type == HIP_R_16F ? HIP_R_32F : Type;
  if (!Call.isComplex() && Call.Type != HIP_R_32F && Call.Type != HIP_R_64F)
    unsupported(format("%s with the data type %d", Call.Name, Type));
}

void largest(BlasCall Call, int N, Data X, int StepX, int *Result) {
  Call.evaluate(format("i%camax", Call.letter()), single(Call, X, N, StepX), HIP_R_32I, Result);
}

void absoluteSum(BlasCall Call, int N, Data X, int StepX, void *Result) {
  Call.evaluate(realFunction(Call, "asum"), single(Call, X, N, StepX), Call.realType(), Result);
}

void normEx(BlasCall Call, int N, Data X, hipDataType TypeX, int StepX, void *Result,
            hipDataType ResultType, hipDataType Type) {
  computeIn(Call, Type);
  if (TypeX == HIP_C_32F || TypeX == HIP_C_64F)
    Call.Type = TypeX;
  Call.evaluate(realFunction(Call, "nrm2"), single(Call, BlasStorage(X).of(TypeX), N, StepX),
                Call.realType(), BlasStorage(Result).of(ResultType));
}

void norm(BlasCall Call, int N, Data X, int StepX, void *Result) {
  normEx(Call, N, X, Call.Type, StepX, Result, Call.realType(), Call.Type);
}

template <bool Conjugates>
void dotEx(BlasCall Call, int N, Data X, hipDataType TypeX, int StepX, Data Y, hipDataType TypeY,
           int StepY, void *Result, hipDataType ResultType, hipDataType Type) {
  computeIn(Call, Type);
  Call.evaluate(format("%cdot%s", Call.letter(),
                       !Call.isComplex() ? ""
                       : Conjugates      ? "c"
                                         : "u"),
                {N, Call.vector(Input, BlasStorage(X).of(TypeX), N, StepX),
                 Call.vector(Input, BlasStorage(Y).of(TypeY), N, StepY)},
                Call.Type, BlasStorage(Result).of(ResultType));
}

template <bool Conjugates>
void dot(BlasCall Call, int N, Data X, int StepX, Data Y, int StepY, void *Result) {
  dotEx<Conjugates>(Call, N, X, Call.Stored, StepX, Y, Call.Stored, StepY, Result, Call.Stored,
                    Call.Type);
}

void axpyEx(BlasCall Call, int N, Data Alpha, hipDataType AlphaType, Data X, hipDataType TypeX,
            int StepX, Data Y, hipDataType TypeY, int StepY, hipDataType Type) {
  computeIn(Call, Type);
  Call.run("axpy", {N, Call.scalar(BlasStorage(Alpha).of(AlphaType)),
                    Call.vector(Input, BlasStorage(X).of(TypeX), N, StepX),
                    Call.vector(Update, BlasStorage(Y).of(TypeY), N, StepY)});
}

void axpy(BlasCall Call, int N, Data Alpha, Data X, int StepX, Data Y, int StepY) {
  axpyEx(Call, N, Alpha, Call.Stored, X, Call.Stored, StepX, Y, Call.Stored, StepY, Call.Type);
}

void scaleEx(BlasCall Call, int N, Data Alpha, hipDataType AlphaType, Data X, hipDataType TypeX,
             int StepX, hipDataType Type) {
  computeIn(Call, Type);
  N = StepX > 0 ? N : 0;
  Call.run("scal", {N, Call.scalar(BlasStorage(Alpha).of(AlphaType)),
                    Call.vector(Update, BlasStorage(X).of(TypeX), N, StepX)});
}

template <bool ByReal> void scale(BlasCall Call, int N, Data Alpha, Data X, int StepX) {
  scaleEx(Call, N, Alpha, ByReal ? Call.realType() : Call.Type, X, Call.Type, StepX, Call.Type);
}

void copy(BlasCall Call, int N, Data X, int StepX, Data Y, int StepY) {
  Call.run("copy", {N, Call.vector(Input, X, N, StepX), Call.vector(Output, Y, N, StepY)});
}

void exchange(BlasCall Call, int N, Data X, int StepX, Data Y, int StepY) {
  Call.run("swap", {N, Call.vector(Update, X, N, StepX), Call.vector(Update, Y, N, StepY)});
}

void rotate(BlasCall Call, int N, Data X, int StepX, Data Y, int StepY, Data Cosine, Data Sine) {
  Call.run("rot", {N, Call.vector(Update, X, N, StepX), Call.vector(Update, Y, N, StepY),
                   Call.scalar(Cosine), Call.scalar(Sine)});
}

/// Beside a matrix, a vector's step may not be zero.
BlasArgument stepping(const BlasCall &Call, BlasArgument::Role Use, const BlasStorage &Where,
                      int Count, int Step) {
  insist(Step, HIPBLAS_STATUS_INVALID_VALUE);
  return Call.vector(Use, Where, Count, Step);
}

void multiply(const BlasCall &Call, hipblasOperation_t Operation, int M, int N, Data Alpha,
              const BlasStorage &A, int PitchA, const BlasStorage &X, int StepX, Data Beta,
              const BlasStorage &Y, int StepY) {
  bool Plain = Operation == HIPBLAS_OP_N;
  Call.run("gemv", {Operation, M, N, Call.scalar(Alpha), Call.matrix(Input, A, M, N, PitchA),
                    stepping(Call, Input, X, Plain ? N : M, StepX), Call.scalar(Beta),
                    stepping(Call, Update, Y, Plain ? M : N, StepY)});
}

void gemv(BlasCall Call, hipblasOperation_t Operation, int M, int N, Data Alpha, Data A, int PitchA,
          Data X, int StepX, Data Beta, Data Y, int StepY) {
  multiply(Call, Operation, M, N, Alpha, A, PitchA, X, StepX, Beta, Y, StepY);
}

void gemvBatched(BlasCall Call, hipblasOperation_t Operation, int M, int N, Data Alpha, Data A,
                 int PitchA, Data X, int StepX, Data Beta, Data Y, int StepY, int Batch) {
  Call.Batch = Batch;
  multiply(Call, Operation, M, N, Alpha, BlasStorage::list(A), PitchA, BlasStorage::list(X), StepX,
           Beta, BlasStorage::list(Y), StepY);
}

void gemvStrided(BlasCall Call, hipblasOperation_t Operation, int M, int N, Data Alpha, Data A,
                 int PitchA, i64 StrideA, Data X, int StepX, i64 StrideX, Data Beta, Data Y,
                 int StepY, i64 StrideY, int Batch) {
  Call.Batch = Batch;
  multiply(Call, Operation, M, N, Alpha, {A, StrideA}, PitchA, {X, StrideX}, StepX, Beta,
           {Y, StrideY}, StepY);
}

template <bool Conjugates>
void ger(BlasCall Call, int M, int N, Data Alpha, Data X, int StepX, Data Y, int StepY, Data A,
         int PitchA) {
  Call.run(!Call.isComplex() ? "ger"
           : Conjugates      ? "gerc"
                             : "geru",
           {M, N, Call.scalar(Alpha), stepping(Call, Input, X, M, StepX),
            stepping(Call, Input, Y, N, StepY), Call.matrix(Update, A, M, N, PitchA)});
}

void symv(BlasCall Call, hipblasFillMode_t Triangle, int N, Data Alpha, Data A, int PitchA, Data X,
          int StepX, Data Beta, Data Y, int StepY) {
  Call.run(Call.isComplex() ? "hemv" : "symv",
           {Triangle, N, Call.scalar(Alpha), Call.matrix(Input, A, N, N, PitchA),
            stepping(Call, Input, X, N, StepX), Call.scalar(Beta),
            stepping(Call, Update, Y, N, StepY)});
}

void syr(BlasCall Call, hipblasFillMode_t Triangle, int N, Data Alpha, Data X, int StepX, Data A,
         int PitchA) {
  Call.run(Call.isComplex() ? "her" : "syr",
           {Triangle, N, Call.realScalar(Alpha), stepping(Call, Input, X, N, StepX),
            Call.matrix(Update, A, N, N, PitchA)});
}

template <bool Solves>
void triangular(BlasCall Call, hipblasFillMode_t Triangle, hipblasOperation_t Operation,
                hipblasDiagType_t Diagonal, int N, Data A, int PitchA, Data X, int StepX) {
  Call.run(Solves ? "trsv" : "trmv",
           {Triangle, Operation, Diagonal, N, Call.matrix(Input, A, N, N, PitchA),
            stepping(Call, Update, X, N, StepX)});
}

} // namespace

// clang-format off
HIPSHIFT_BLAS(Isamax, HIP_R_32F, largest)
HIPSHIFT_BLAS(Idamax, HIP_R_64F, largest)
HIPSHIFT_BLAS(Icamax, HIP_C_32F, largest)
HIPSHIFT_BLAS(Izamax, HIP_C_64F, largest)
HIPSHIFT_BLAS_REAL(asum, absoluteSum)
HIPSHIFT_BLAS(Scasum, HIP_C_32F, absoluteSum)
HIPSHIFT_BLAS(Dzasum, HIP_C_64F, absoluteSum)
HIPSHIFT_BLAS_REAL(nrm2, norm)
HIPSHIFT_BLAS(Scnrm2, HIP_C_32F, norm)
HIPSHIFT_BLAS(Dznrm2, HIP_C_64F, norm)
HIPSHIFT_BLAS(Nrm2Ex, HIP_R_32F, normEx)
HIPSHIFT_BLAS_REAL(dot, dot<false>)
HIPSHIFT_BLAS_COMPLEX(dotu, dot<false>)
HIPSHIFT_BLAS_COMPLEX(dotc, dot<true>)
HIPSHIFT_BLAS(DotEx, HIP_R_32F, dotEx<false>)
HIPSHIFT_BLAS(DotcEx, HIP_R_32F, dotEx<true>)
HIPSHIFT_BLAS_ALL(axpy, axpy)
HIPSHIFT_BLAS(AxpyEx, HIP_R_32F, axpyEx)
HIPSHIFT_BLAS_ALL(scal, scale<false>)
HIPSHIFT_BLAS(Csscal, HIP_C_32F, scale<true>)
HIPSHIFT_BLAS(Zdscal, HIP_C_64F, scale<true>)
HIPSHIFT_BLAS(ScalEx, HIP_R_32F, scaleEx)
HIPSHIFT_BLAS_ALL(copy, copy)
HIPSHIFT_BLAS_ALL(swap, exchange)
HIPSHIFT_BLAS_REAL(rot, rotate)
HIPSHIFT_BLAS_ALL(gemv, gemv)
HIPSHIFT_BLAS_ALL(gemvBatched, gemvBatched)
HIPSHIFT_BLAS_ALL(gemvStridedBatched, gemvStrided)
HIPSHIFT_BLAS_REAL(ger, ger<false>)
HIPSHIFT_BLAS_COMPLEX(geru, ger<false>)
HIPSHIFT_BLAS_COMPLEX(gerc, ger<true>)
HIPSHIFT_BLAS_REAL(symv, symv)
HIPSHIFT_BLAS_COMPLEX(hemv, symv)
HIPSHIFT_BLAS_REAL(syr, syr)
HIPSHIFT_BLAS_COMPLEX(her, syr)
HIPSHIFT_BLAS_ALL(trmv, triangular<false>)
HIPSHIFT_BLAS_ALL(trsv, triangular<true>)
// clang-format on

} // namespace hipshift::sim
