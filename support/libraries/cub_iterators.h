// SPDX-License-Identifier: MIT-0
// CUB's counting, constant, transform and discard iterators, which hipCUB 5 and CUB 3 removed.
#ifndef HIPSHIFT_CUB_ITERATORS_H
#define HIPSHIFT_CUB_ITERATORS_H

#if defined(__HIP__) || defined(__CUDACC__)

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

#include <cstddef>
#include <iterator>
#include <new>

#if __has_include(<thrust/iterator/counting_iterator.h>)
#include <thrust/iterator/counting_iterator.h>
#define HIPSHIFT_ANY_SYSTEM_CATEGORY ::thrust::counting_iterator<int>::iterator_category
#else
#define HIPSHIFT_ANY_SYSTEM_CATEGORY std::random_access_iterator_tag
#endif

namespace hipshift {
namespace cub_iterators {

/// All that a random-access iterator does with its place, which is a number or another iterator.
template <class Self, class Place, class Value, class Offset> class Moving {
public:
  using self_type = Self;
  using difference_type = Offset;
  using value_type = Value;
  using pointer = Value *;
  using reference = Value;
  /// As with CUB's, Thrust runs an algorithm where its other iterators are.
  using iterator_category = HIPSHIFT_ANY_SYSTEM_CATEGORY;

  template <class Distance> __host__ __device__ Self &operator+=(Distance Steps) {
    At += Steps;
    return static_cast<Self &>(*this);
  }
  template <class Distance> __host__ __device__ Self &operator-=(Distance Steps) {
    At -= Steps;
    return static_cast<Self &>(*this);
  }
  __host__ __device__ Self &operator++() { return *this += 1; }
  __host__ __device__ Self &operator--() { return *this -= 1; }
  __host__ __device__ Self operator++(int) { return ++*this - 1; }
  __host__ __device__ Self operator--(int) { return --*this + 1; }

  template <class Distance> __host__ __device__ Self operator+(Distance Steps) const {
    return Self(self()) += Steps;
  }
  template <class Distance> __host__ __device__ Self operator-(Distance Steps) const {
    return Self(self()) -= Steps;
  }
  __host__ __device__ Offset operator-(Self Other) const {
    return static_cast<Offset>(At - Other.At);
  }
  template <class Distance> __host__ __device__ decltype(auto) operator[](Distance Steps) const {
    return *(*this + Steps);
  }

  friend __host__ __device__ Self operator+(Offset Steps, const Self &From) { return From + Steps; }
  friend __host__ __device__ bool operator==(const Self &A, const Self &B) { return A.At == B.At; }
  friend __host__ __device__ bool operator!=(const Self &A, const Self &B) { return !(A == B); }
  friend __host__ __device__ bool operator<(const Self &A, const Self &B) { return A.At < B.At; }
  friend __host__ __device__ bool operator>(const Self &A, const Self &B) { return B < A; }
  friend __host__ __device__ bool operator<=(const Self &A, const Self &B) { return !(B < A); }
  friend __host__ __device__ bool operator>=(const Self &A, const Self &B) { return !(A < B); }

protected:
  __host__ __device__ explicit Moving(Place Start) : At(Start) {}
  Place At;

private:
  __host__ __device__ const Self &self() const { return static_cast<const Self &>(*this); }
};

struct Discarded {
  template <class Value> __host__ __device__ const Discarded &operator=(const Value &) const {
    return *this;
  }
};

} // namespace cub_iterators

template <class Value, class Offset = std::ptrdiff_t>
class CountingInputIterator
    : public cub_iterators::Moving<CountingInputIterator<Value, Offset>, Value, Value, Offset> {
public:
  __host__ __device__ CountingInputIterator(const Value &First)
      : CountingInputIterator::Moving(First) {}
  __host__ __device__ Value operator*() const { return this->At; }
};

template <class Value, class Offset = std::ptrdiff_t>
class ConstantInputIterator
    : public cub_iterators::Moving<ConstantInputIterator<Value, Offset>, Offset, Value, Offset> {
public:
  __host__ __device__ ConstantInputIterator(Value Always, Offset Start = 0)
      : ConstantInputIterator::Moving(Start), Constant(Always) {}
  __host__ __device__ Value operator*() const { return Constant; }
  __host__ __device__ const Value *operator->() const { return &Constant; }

private:
  Value Constant;
};

template <class Value, class Operator, class Iterator, class Offset = std::ptrdiff_t>
class TransformInputIterator
    : public cub_iterators::Moving<TransformInputIterator<Value, Operator, Iterator, Offset>,
                                   Iterator, Value, Offset> {
public:
  __host__ __device__ TransformInputIterator(Iterator Input, Operator Conversion)
      : TransformInputIterator::Moving(Input), Convert(Conversion) {}
  TransformInputIterator(const TransformInputIterator &) = default;
  /// Algorithms assign iterators, but a lambda can only be copied.
  __host__ __device__ TransformInputIterator &operator=(const TransformInputIterator &Other) {
    if (this != &Other) {
      this->At = Other.At;
      Convert.~Operator();
      new (&Convert) Operator(Other.Convert);
    }
    return *this;
  }
  __host__ __device__ Value operator*() const { return Convert(*this->At); }

private:
  Operator Convert;
};

template <class Offset = std::ptrdiff_t>
class DiscardOutputIterator
    : public cub_iterators::Moving<DiscardOutputIterator<Offset>, Offset, void, Offset> {
public:
  __host__ __device__ DiscardOutputIterator(Offset Start = 0)
      : DiscardOutputIterator::Moving(Start) {}
  __host__ __device__ cub_iterators::Discarded operator*() const { return {}; }
};

} // namespace hipshift

#undef HIPSHIFT_ANY_SYSTEM_CATEGORY

#endif
#endif
