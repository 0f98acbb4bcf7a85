// SPDX-License-Identifier: MIT-0
// Lets device code use Eigen's SelfAdjointEigenSolver. Include this after any EIGEN_ macros.
//
// The solver turns a sequence of Householder reflections into a matrix, and for long sequences
// Eigen calls a host function for that. nvcc lets the call pass, and Clang does not. So on the
// device the reflections are always applied one by one, as Eigen does for short sequences.
#ifndef HIPSHIFT_FOR_EIGEN_H
#define HIPSHIFT_FOR_EIGEN_H

#if defined(__HIP_DEVICE_COMPILE__)
#include <hip/hip_runtime.h>
#if __has_include(<Eigen/Householder>)
#include <Eigen/Householder>
#elif __has_include(<eigen3/Eigen/Householder>)
#include <eigen3/Eigen/Householder>
#endif

#ifdef EIGEN_VERSION_AT_LEAST
#if EIGEN_VERSION_AT_LEAST(3, 3, 90)
namespace hipshift {

/// A sequence keeps its coefficients and its direction from all but derived classes.
template <typename Sequence> struct Reflections : Sequence {
  __host__ __device__ explicit Reflections(const Sequence &all) : Sequence(all) {}

  template <typename Matrix> __host__ __device__ Matrix product() const {
    const Eigen::Index size = this->rows();
    Matrix result = Matrix::Identity(size, size);
    Eigen::Matrix<typename Matrix::Scalar, Matrix::RowsAtCompileTime, 1, Eigen::ColMajor,
                  Matrix::MaxRowsAtCompileTime, 1>
        scratch;
    scratch.resize(size);
    for (Eigen::Index step = this->length(); step-- > 0;) {
      const Eigen::Index side = size - this->shift() - step;
      auto corner = result.bottomRightCorner(side, side);
      if (this->m_reverse)
        corner.applyHouseholderOnTheRight(this->essentialVector(step), this->m_coeffs.coeff(step),
                                          scratch.data());
      else
        corner.applyHouseholderOnTheLeft(this->essentialVector(step), this->m_coeffs.coeff(step),
                                         scratch.data());
    }
    return result;
  }
};

} // namespace hipshift

namespace Eigen {
namespace internal {

template <typename To, typename Vectors, typename Coefficients, int Side, typename Left,
          typename Right>
struct Assignment<To, HouseholderSequence<Vectors, Coefficients, Side>, assign_op<Left, Right>,
                  EigenBase2EigenBase, void> {
  using Sequence = HouseholderSequence<Vectors, Coefficients, Side>;
  __host__ __device__ static void run(To &to, const Sequence &from,
                                      const assign_op<Left, Right> &) {
    to = hipshift::Reflections<Sequence>(from).template product<typename To::PlainObject>();
  }
};

} // namespace internal
} // namespace Eigen
#endif
#endif
#endif

#endif
