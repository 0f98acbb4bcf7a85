// A buffer size that cuSPARSE writes to an int and hipSPARSE to a size_t. C++ only.
#ifndef HIPSHIFT_SPARSE_H
#define HIPSHIFT_SPARSE_H

#ifdef __cplusplus

#include <climits>
#include <cstddef>

namespace hipshift {

// Stands for the int in one call, and sets it at the end of the statement. A size that no int
// holds becomes -1, which no allocation grants.
class IntSize {
public:
  explicit IntSize(int *Target) : Out(Target) {}
  IntSize(const IntSize &) = delete;
  IntSize &operator=(const IntSize &) = delete;
  ~IntSize() {
    if (Widened)
      *Out = Size <= INT_MAX ? static_cast<int>(Size) : -1;
  }

  operator int *() { return Out; }
  operator std::size_t *() {
    Widened = Out != nullptr;
    return Widened ? &Size : nullptr;
  }

private:
  int *Out;
  std::size_t Size = 0;
  bool Widened = false;
};

} // namespace hipshift

#endif

#endif
