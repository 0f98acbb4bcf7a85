// SPDX-License-Identifier: MIT-0
// NVTX's C++ interface, namespace nvtx3, as hipshift::nvtx3. Only labels reach rocTX: see nvtx.h.
#ifndef HIPSHIFT_NVTX3_H
#define HIPSHIFT_NVTX3_H

#include "nvtx.h"

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)

#include <initializer_list>
#include <string>
#include <utility>

namespace hipshift {
namespace nvtx3 {

struct domain {
  struct global {};

  template <class Domain = global> static const domain &get() noexcept {
    static const domain Only{};
    return Only;
  }
  operator nvtxDomainHandle_t() const noexcept { return nullptr; }
};

struct rgb {
  using component_type = uint8_t;
  constexpr rgb(uint8_t Red, uint8_t Green, uint8_t Blue) noexcept
      : red(Red), green(Green), blue(Blue) {}
  uint8_t red, green, blue;
};

struct argb : rgb {
  constexpr argb(uint8_t Alpha, uint8_t Red, uint8_t Green, uint8_t Blue) noexcept
      : rgb(Red, Green, Blue), alpha(Alpha) {}
  uint8_t alpha;
};

class color {
public:
  using value_type = uint32_t;
  constexpr explicit color(uint32_t Argb) noexcept : Value(Argb) {}
  constexpr color(argb C) noexcept
      : Value(uint32_t{C.alpha} << 24 | uint32_t{C.red} << 16 | uint32_t{C.green} << 8 | C.blue) {}
  constexpr color(rgb C) noexcept : color(argb(0xff, C.red, C.green, C.blue)) {}
  constexpr uint32_t get_value() const noexcept { return Value; }

private:
  uint32_t Value;
};

class category {
public:
  using id_type = uint32_t;
  constexpr explicit category(uint32_t Number) noexcept : Id(Number) {}
  constexpr uint32_t get_id() const noexcept { return Id; }

private:
  uint32_t Id;
};

template <class Domain = domain::global> struct named_category_in : category {
  template <class Char>
  named_category_in(uint32_t Number, const Char *) noexcept : category(Number) {}
  template <class Description> static const named_category_in &get() noexcept {
    static const named_category_in Only(Description::id, Description::name);
    return Only;
  }
};
using named_category = named_category_in<>;

struct payload {
  template <class Number> constexpr explicit payload(Number) noexcept {}
};

template <class Domain = domain::global> class registered_string_in {
public:
  explicit registered_string_in(const char *Text) noexcept
      : Handle(nvtxDomainRegisterStringA(nullptr, Text)) {}
  explicit registered_string_in(const wchar_t *Text) noexcept
      : Handle(nvtxDomainRegisterStringW(nullptr, Text)) {}
  template <class Char>
  explicit registered_string_in(const std::basic_string<Char> &Text) noexcept
      : registered_string_in(Text.c_str()) {}

  template <class Description> static const registered_string_in &get() noexcept {
    static const registered_string_in Only(Description::message);
    return Only;
  }
  nvtxStringHandle_t get_handle() const noexcept { return Handle; }

private:
  nvtxStringHandle_t Handle;
};
using registered_string = registered_string_in<>;

/// Refers to its text, which must outlive it.
class message {
public:
  message(const char *Text) noexcept : Type(HIPSHIFT_NVTX_MESSAGE_TYPE_ASCII) {
    Value.ascii = Text;
  }
  message(const wchar_t *Text) noexcept : Type(HIPSHIFT_NVTX_MESSAGE_TYPE_UNICODE) {
    Value.unicode = Text;
  }
  template <class Char>
  message(const std::basic_string<Char> &Text) noexcept : message(Text.c_str()) {}
  template <class Domain>
  message(const registered_string_in<Domain> &Text) noexcept
      : Type(HIPSHIFT_NVTX_MESSAGE_TYPE_REGISTERED) {
    Value.registered = Text.get_handle();
  }

  nvtxMessageType_t get_type() const noexcept { return Type; }
  nvtxMessageValue_t get_value() const noexcept { return Value; }

private:
  nvtxMessageType_t Type;
  nvtxMessageValue_t Value;
};

class event_attributes {
public:
  /// Takes attributes in any order. The first of a kind counts.
  template <class... Attributes> explicit event_attributes(const Attributes &...Given) noexcept {
    (void)std::initializer_list<int>{(take(Given), 0)...};
  }
  const nvtxEventAttributes_t *get() const noexcept { return &Event; }

private:
  void take(const message &Label) {
    if (Event.messageType == HIPSHIFT_NVTX_MESSAGE_UNKNOWN) {
      Event.messageType = Label.get_type();
      Event.message = Label.get_value();
    }
  }
  void take(const color &) {}
  void take(const category &) {}
  void take(const payload &) {}

  nvtxEventAttributes_t Event{};
};

template <class Domain = domain::global> struct scoped_range_in {
  template <class... Attributes> explicit scoped_range_in(const Attributes &...Given) noexcept {
    nvtxRangePushEx(event_attributes(Given...).get());
  }
  scoped_range_in(const scoped_range_in &) = delete;
  scoped_range_in &operator=(const scoped_range_in &) = delete;
  ~scoped_range_in() { roctxRangePop(); }
};
using scoped_range = scoped_range_in<>;

class range_handle {
public:
  using value_type = uint64_t;
  range_handle() = default;
  constexpr range_handle(std::nullptr_t) noexcept {}
  constexpr explicit range_handle(uint64_t Range) noexcept : Id(Range), IsSet(true) {}
  constexpr explicit operator bool() const noexcept { return IsSet; }
  constexpr uint64_t get_value() const noexcept { return Id; }

private:
  uint64_t Id = 0;
  bool IsSet = false; ///< To rocTX, 0 is a range like any other.
};

template <class Domain = domain::global, class... Attributes>
range_handle start_range_in(const Attributes &...Given) noexcept {
  return range_handle(nvtxRangeStartEx(event_attributes(Given...).get()));
}
template <class... Attributes> range_handle start_range(const Attributes &...Given) noexcept {
  return nvtx3::start_range_in(Given...);
}

template <class Domain = domain::global> void end_range_in(range_handle Range) noexcept {
  if (Range)
    roctxRangeStop(Range.get_value());
}
inline void end_range(range_handle Range) noexcept { end_range_in(Range); }

template <class Domain = domain::global> class unique_range_in {
public:
  template <class... Attributes>
  explicit unique_range_in(const Attributes &...Given) noexcept
      : Range(nvtx3::start_range(Given...)) {}
  unique_range_in(unique_range_in &&Other) noexcept : Range(std::exchange(Other.Range, nullptr)) {}
  unique_range_in &operator=(unique_range_in &&Other) noexcept {
    end_range(std::exchange(Range, std::exchange(Other.Range, nullptr)));
    return *this;
  }
  ~unique_range_in() { end_range(Range); }

private:
  range_handle Range;
};
using unique_range = unique_range_in<>;

template <class Domain = domain::global, class... Attributes>
void mark_in(const Attributes &...Given) noexcept {
  nvtxMarkEx(event_attributes(Given...).get());
}
template <class... Attributes> void mark(const Attributes &...Given) noexcept {
  nvtx3::mark_in(Given...);
}

/// The range of a function, if it is wanted.
class FunctionRange {
public:
  FunctionRange(bool IsWanted, const char *Name) noexcept : IsOpen(IsWanted) {
    if (IsOpen)
      roctxRangePushA(Name);
  }
  FunctionRange(const FunctionRange &) = delete;
  FunctionRange &operator=(const FunctionRange &) = delete;
  ~FunctionRange() {
    if (IsOpen)
      roctxRangePop();
  }

private:
  bool IsOpen;
};

} // namespace nvtx3
} // namespace hipshift

#define HIPSHIFT_NVTX3_FUNC_RANGE_IF(Condition)                                                    \
  const ::hipshift::nvtx3::FunctionRange HipshiftFunctionRange(static_cast<bool>(Condition),       \
                                                               __func__);
#define HIPSHIFT_NVTX3_FUNC_RANGE_IF_IN(Domain, Condition) HIPSHIFT_NVTX3_FUNC_RANGE_IF(Condition)
#define HIPSHIFT_NVTX3_FUNC_RANGE_IN(Domain) HIPSHIFT_NVTX3_FUNC_RANGE_IF(true)
#define HIPSHIFT_NVTX3_FUNC_RANGE() HIPSHIFT_NVTX3_FUNC_RANGE_IF(true)

#else

#include <nvtx3/nvtx3.hpp>

namespace hipshift {
namespace nvtx3 = ::nvtx3;
} // namespace hipshift

#define HIPSHIFT_NVTX3_FUNC_RANGE_IF NVTX3_FUNC_RANGE_IF
#define HIPSHIFT_NVTX3_FUNC_RANGE_IF_IN NVTX3_FUNC_RANGE_IF_IN
#define HIPSHIFT_NVTX3_FUNC_RANGE_IN NVTX3_FUNC_RANGE_IN
#define HIPSHIFT_NVTX3_FUNC_RANGE NVTX3_FUNC_RANGE

#endif
#endif
