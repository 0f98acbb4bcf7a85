#include "buffers.h"

#include <hipblas/hipblas.h>

hipblasHandle_t handle;
constexpr hipblasOperation_t N = HIPBLAS_OP_N, T = HIPBLAS_OP_T, C = HIPBLAS_OP_C;
constexpr hipblasFillMode_t Lower = HIPBLAS_FILL_MODE_LOWER;
const float one = 1, two = 2, zero = 0;
using Floats = std::vector<float>;
using ComplexFloat = std::complex<float>;

hipComplex *hip(ComplexFloat *items) { return reinterpret_cast<hipComplex *>(items); }
bool holds(const float *memory, const Floats &wanted) {
  Floats got = download(memory, wanted.size());
  return std::equal(got.begin(), got.end(), wanted.begin(), near);
}

void vectors() {
  float *x = upload<float>({3, 9, -4, 9, 0}), *y = upload<float>({1, 2, 3}), value;
  int index;
  DONE(hipblasIsamax(handle, 3, x, 2, &index));
  CHECK(index == 2);
  DONE(hipblasSnrm2(handle, 3, x, 2, &value));
  CHECK(value == 5);
  DONE(hipblasSasum(handle, 3, x, -1, &value));
  CHECK(value == 0);
  DONE(hipblasSaxpy(handle, 3, &two, x, -2, y, 1));
  CHECK(holds(y, {1, -6, 9}));
  DONE(hipblasSswap(handle, 2, x, 1, y, 2));
  DONE(hipblasSrot(handle, 1, x, 1, y, 1, &zero, &one));
  DONE(hipblasScopy(handle, 1, x, 1, y + 1, 1));
  CHECK(holds(y, {-1, 3, 9}));
  DONE(hipblasGetVector(1, sizeof value, y + 1, 1, &value, 1));
  CHECK(value == 3);

  ComplexFloat *z = upload<ComplexFloat>({{1, 2}, {0, -2}}), sum;
  DONE(hipblasCsscal(handle, 2, &two, hip(z), 1));
  DONE(hipblasCdotu(handle, 2, hip(z), 1, hip(z), 1, hip(&sum)));
  CHECK(sum == ComplexFloat(-28, 16));
  DONE(hipblasCdotc(handle, 2, hip(z), 1, hip(z), 1, hip(&sum)));
  DONE(hipblasScnrm2(handle, 2, hip(z), 1, &value));
  CHECK(sum == 36.f && value == 6);

  // Scalars and results on the device, and halves: 0x4000 is 2, and 0x4200 is 3.
  double *pair = upload<double>({2, 5}), *result = unset<double>(1);
  uint16_t *halves = upload<uint16_t>({0x4000, 0x4200});
  DONE(hipblasSetPointerMode(handle, HIPBLAS_POINTER_MODE_DEVICE));
  DONE(hipblasDdot(handle, 2, pair, 1, pair, 1, result));
  DONE(hipblasDscal(handle, 2, result, pair, 1));
  DONE(hipblasDotEx(handle, 2, halves, HIP_R_16F, 1, halves, HIP_R_16F, 1, halves, HIP_R_16F, HIP_R_32F));
  DONE(hipblasSetPointerMode(handle, HIPBLAS_POINTER_MODE_HOST));
  CHECK(download(pair, 2)[1] == 145 && download(halves, 1)[0] == 0x4a80);
}

/// Two products of 3x4 by 4x2, with every operation and with gaps between the columns.
void products() {
  constexpr int Pitch = 5, Stride = 21;
  auto a = some<ComplexFloat>(2 * Stride), b = some<ComplexFloat>(2 * Stride), c = some<ComplexFloat>(2 * Stride);
  ComplexFloat alpha(1, 2), beta(0, 1), *da = upload(a), *db = upload(b);
  auto item = [](const ComplexFloat *matrix, hipblasOperation_t operation, int row, int column) {
    return operation == N ? matrix[row + column * Pitch]
           : operation == T ? matrix[column + row * Pitch] : std::conj(matrix[column + row * Pitch]);
  };
  for (hipblasOperation_t left : {N, T, C})
    for (hipblasOperation_t right : {N, T, C}) {
      std::vector<ComplexFloat> wanted = c;
      for (int start : {0, Stride})
        for (int row = 0; row < 3; ++row)
          for (int column = 0; column < 2; ++column) {
            ComplexFloat &sum = wanted[start + row + column * Pitch] *= beta;
            for (int k = 0; k < 4; ++k)
              sum += alpha * item(&a[start], left, row, k) * item(&b[start], right, k, column);
          }
      ComplexFloat *strided = upload(c), *listed = upload(c);
      auto list = [](ComplexFloat *first) { return upload<hipComplex *>({hip(first), hip(first + Stride)}); };
      DONE(hipblasCgemmStridedBatched(handle, left, right, 3, 2, 4, hip(&alpha), hip(da), Pitch, Stride, hip(db), Pitch,
                                      Stride, hip(&beta), hip(strided), Pitch, Stride, 2));
      DONE(hipblasCgemmBatched(handle, left, right, 3, 2, 4, hip(&alpha), list(da), Pitch, list(db), Pitch, hip(&beta),
                               list(listed), Pitch, 2));
      CHECK(download(strided, c.size()) == wanted && download(listed, c.size()) == wanted);
    }
}

void mixedTypes() {
  int8_t *bytes = upload<int8_t>({100, -100, 7, 127});
  int *sums = unset<int>(4), three = 3, none = 0;
  auto multiply = [&](void *in, hipDataType inType, void *out, hipDataType outType, const void *alpha, hipblasComputeType_t type) {
    return hipblasGemmEx(handle, T, N, 1, 1, 4, alpha, in, inType, 4, in, inType, 4, &none, out, outType, 1, type, HIPBLAS_GEMM_DEFAULT);
  };
  DONE(multiply(bytes, HIP_R_8I, sums, HIP_R_32I, &three, HIPBLAS_COMPUTE_32I));
  CHECK(download(sums, 1)[0] == 3 * (20000 + 49 + 127 * 127));
  CHECK(multiply(bytes, HIP_R_8I, sums, HIP_R_32F, &one, HIPBLAS_COMPUTE_32F) == HIPBLAS_STATUS_NOT_SUPPORTED);
  uint16_t *twos = upload<uint16_t>({0x4000, 0x4000, 0x4000, 0x4000}), *out = unset<uint16_t>(1), halfZero = 0, halfOne = 0x3c00;
  DONE(multiply(twos, HIP_R_16BF, out, HIP_R_16BF, &two, HIPBLAS_COMPUTE_32F));
  CHECK(download(out, 1)[0] == 0x4200);
  DONE(hipblasHgemm(handle, T, N, 1, 1, 4, &halfOne, twos, 4, twos, 4, &halfZero, out, 1));
  CHECK(download(out, 1)[0] == 0x4c00);
}

void matrices() {
  // By columns: the rows are (2, 7) and (1, 3). Its lower triangle stands for (2, 1) and (1, 3).
  float *a = upload<float>({2, 1, 7, 3}), *x = upload<float>({1, 2}), *out = unset<float>(4);
  DONE(hipblasSgemv(handle, T, 2, 2, &one, a, 2, x, 1, &zero, out, 1));
  CHECK(holds(out, {4, 13}));
  DONE(hipblasSsymv(handle, Lower, 2, &one, a, 2, x, 1, &zero, out, 1));
  CHECK(holds(out, {4, 7}));
  DONE(hipblasStrsv(handle, Lower, N, HIPBLAS_DIAG_NON_UNIT, 2, a, 2, out, 1));
  CHECK(holds(out, {2, 5 / 3.f}));
  DONE(hipblasSgeam(handle, T, N, 2, 2, &two, a, 2, &zero, nullptr, 2, out, 2));
  DONE(hipblasSger(handle, 2, 2, &one, x, 1, a, 1, out, 2));
  CHECK(holds(out, {6, 18, 3, 8}));
  DONE(hipblasSdgmm(handle, HIPBLAS_SIDE_RIGHT, 2, 2, a, 2, x, -1, out, 2));
  CHECK(holds(out, {4, 2, 7, 3}));
  DONE(hipblasSsyrk(handle, Lower, N, 2, 1, &one, x, 2, &zero, out, 2));
  CHECK(holds(out, {1, 2, 7, 4}));
  DONE(hipblasSsymm(handle, HIPBLAS_SIDE_LEFT, Lower, 2, 1, &one, a, 2, x, 2, &zero, out, 2));
  CHECK(holds(out, {4, 7}));
  DONE(hipblasStrmm(handle, HIPBLAS_SIDE_LEFT, Lower, N, HIPBLAS_DIAG_NON_UNIT, 2, 1, &one, a, 2, x, 2, out, 2));
  CHECK(holds(out, {2, 7}));
  DONE(hipblasStrsm(handle, HIPBLAS_SIDE_LEFT, Lower, N, HIPBLAS_DIAG_NON_UNIT, 2, 1, &two, a, 2, out, 2));
  CHECK(holds(out, {2, 4}));
  CHECK(hipblasSgemm(handle, N, N, 2, 2, 2, &one, a, 1, a, 2, &zero, out, 2) == HIPBLAS_STATUS_INVALID_VALUE);
  CHECK(hipblasSscal(nullptr, 2, &one, x, 1) == HIPBLAS_STATUS_NOT_INITIALIZED);
}

void solvers() {
  float *a = upload<float>({1, 2, 3, 7, 1, 2, 2, 4}), *b = upload<float>({7, 16}), *inverse = unset<float>(4);
  float **both = upload<float *>({a, a + 4});
  int *pivots = unset<int>(4), *outcomes = unset<int>(2), outcome = -1;
  DONE(hipblasSgetrfBatched(handle, 2, both, 2, pivots, outcomes, 2));
  CHECK((download(outcomes, 2) == std::vector{0, 2}));
  DONE(hipblasSgetrsBatched(handle, N, 2, 1, both, 2, pivots, upload<float *>({b}), 2, &outcome, 1));
  DONE(hipblasSgetriBatched(handle, 2, both, 2, pivots, upload<float *>({inverse}), 2, outcomes, 1));
  CHECK(outcome == 0 && holds(b, {1, 2}) && holds(inverse, {7, -2, -3, 1}));
  float *samples = upload<float>({1, 2, 6});
  DONE(hipblasSgelsBatched(handle, N, 3, 1, 1, upload<float *>({upload<float>({1, 1, 1})}), 3, upload<float *>({samples}), 3, &outcome, outcomes, 1));
  CHECK(holds(samples, {3}));
}

void faults() {
  float *x = upload<float>({1, 2}), *managed = shared<float>(2);
  hipblasSaxpy(handle, 2, &one, x, 1, unset<float>(2), 1);
  // CHECK: blas.cpp:[[@LINE-1]]:{{.*}} hipblasSaxpy reads memory that nothing has set [unset-memory]
  hipblasScopy(handle, 2, x, 1, managed, 1);
  std::printf("%g\n", *managed);
  // CHECK: blas.cpp:[[@LINE-1]]:{{.*}} waited for the library call that writes it [missing-wait]
  hipblasSscal(handle, 3, &two, x, 1);
  // CHECK: blas.cpp:[[@LINE-1]]:{{.*}} hipblasSscal reads 12 bytes at offset 0 of an allocation of 8 bytes [out-of-bounds]
}

int main(int count, char **) {
  DONE(hipblasCreate(&handle));
  if (count > 1)
    faults();
  vectors();
  products();
  mixedTypes();
  matrices();
  solvers();
  DONE(hipblasDestroy(handle));
}
