#pragma once

#include "check.h"

#include <complex>
#include <vector>

/// Each library's status for success is 0.
#define DONE(...) CHECK(int(__VA_ARGS__) == 0)

using Complex = std::complex<double>;

template <class T> T *upload(const std::vector<T> &items) {
  T *memory;
  OK(hipMalloc(&memory, items.size() * sizeof(T)));
  OK(hipMemcpy(memory, items.data(), items.size() * sizeof(T), hipMemcpyHostToDevice));
  return memory;
}

template <class T> T *unset(size_t count) {
  T *memory;
  OK(hipMalloc(&memory, count * sizeof(T)));
  return memory;
}

template <class T> std::vector<T> download(const T *memory, size_t count) {
  std::vector<T> items(count);
  OK(hipMemcpy(items.data(), memory, count * sizeof(T), hipMemcpyDeviceToHost));
  return items;
}

/// Small whole numbers, which every type holds exactly.
template <class T> std::vector<T> some(size_t count) {
  std::vector<T> items(count);
  for (T &item : items)
    if constexpr (std::is_class_v<T>)
      item = T(std::rand() % 9 - 4, std::rand() % 9 - 4);
    else
      item = std::rand() % 9 - 4;
  return items;
}

inline bool near(Complex left, Complex right) { return std::abs(left - right) <= 1e-4 * (1 + std::abs(right)); }
