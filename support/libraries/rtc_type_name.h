// SPDX-License-Identifier: MIT-0
// nvrtcGetTypeName, which spells a host type for a name expression.
#ifndef HIPSHIFT_RTC_TYPE_NAME_H
#define HIPSHIFT_RTC_TYPE_NAME_H

#include "rtc.h"

#include <cstdlib>
#include <cxxabi.h>
#include <string>
#include <typeinfo>

namespace hipshift {
namespace rtc {

#if HIPSHIFT_FOR_AMD
using Result = hiprtcResult;
constexpr Result Success = HIPRTC_SUCCESS, Failure = HIPRTC_ERROR_INTERNAL_ERROR;
#else
using Result = nvrtcResult;
constexpr Result Success = NVRTC_SUCCESS, Failure = NVRTC_ERROR_INTERNAL_ERROR;
#endif

/// typeid drops the qualifiers of a type, but not those of a template argument.
template <class T> struct Qualified {};

} // namespace rtc

inline rtc::Result rtcGetTypeName(const std::type_info &Type, std::string *Name) {
  char *Spelling = abi::__cxa_demangle(Type.name(), nullptr, nullptr, nullptr);
  if (!Spelling)
    return rtc::Failure;
  *Name = Spelling;
  std::free(Spelling);
  return rtc::Success;
}

template <class T> rtc::Result rtcGetTypeName(std::string *Name) {
  const rtc::Result Status = rtcGetTypeName(typeid(rtc::Qualified<T>), Name);
  if (Status == rtc::Success) {
    Name->erase(Name->rfind('>'));
    Name->erase(0, Name->find('<') + 1);
  }
  return Status;
}

} // namespace hipshift

#endif
