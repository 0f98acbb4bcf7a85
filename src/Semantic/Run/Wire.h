// The bytes in which results leave a worker and rest in the cache. One function for each type
// serves for both directions, so the two cannot disagree.

#ifndef HIPSHIFT_SEMANTIC_WIRE_H
#define HIPSHIFT_SEMANTIC_WIRE_H

#include "hipshift/Core/File.h"
#include <cstring>
#include <type_traits>
#include <vector>

namespace hipshift {

class Wire {
public:
  template <typename T> static std::string write(T Value) {
    Wire Out;
    Out(Value);
    return std::move(Out.Written);
  }

  /// Absent if the bytes are not one whole T.
  template <typename T> static std::optional<T> read(llvm::StringRef Bytes) {
    Wire In;
    In.Reading = true;
    In.Rest = Bytes;
    T Value;
    In(Value);
    return In.Damaged || !In.Rest.empty() ? std::nullopt : std::optional(std::move(Value));
  }

  template <typename... Ts> void operator()(Ts &...Values) { (transfer(Values), ...); }

private:
  template <typename T> void transfer(T &Value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>)
      bytes(&Value, sizeof Value);
    else
      Value.transfer(*this);
  }
  void transfer(Span &Value) { (*this)(Value.File, Value.Begin, Value.End); }

  void transfer(std::string &Value) {
    Value.resize(count(Value.size()));
    bytes(Value.data(), Value.size());
  }
  template <typename T> void transfer(std::vector<T> &Values) {
    Values.resize(count(Values.size()));
    for (T &Value : Values)
      transfer(Value);
  }

  size_t count(size_t Size) {
    auto Count = static_cast<uint32_t>(Size);
    transfer(Count);
    Damaged |= Reading && Count > Rest.size();
    return Damaged ? 0 : Count;
  }

  void bytes(void *Data, size_t Size) {
    if (!Reading) {
      Written.append(static_cast<const char *>(Data), Size);
    } else if (Size > Rest.size()) {
      Damaged = true;
    } else {
      std::memcpy(Data, Rest.data(), Size);
      Rest = Rest.drop_front(Size);
    }
  }

  bool Reading = false;
  bool Damaged = false;
  llvm::StringRef Rest;
  std::string Written;
};

} // namespace hipshift

#endif
