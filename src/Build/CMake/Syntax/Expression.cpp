#include "Expression.h"
#include "Build/CMake/Evaluate/Interpreter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift::cmake {
namespace {

/// Absent for an expression that is no test.
std::optional<bool> test(StringRef Name, Values Args, StringRef Language) {
  auto IsLanguage = [&](StringRef Each) {
    return Each == Language || (Each == "HIP" && Language == "CUDA");
  };
  if (Name == "BOOL" || Name == "NOT")
    return isOff(Args[0]) == (Name == "NOT");
  if (Name == "AND" || Name == "OR")
    return Name == "AND" ? none_of(Args, isOff) : !all_of(Args, isOff);
  if (Name == "STREQUAL" || Name == "EQUAL")
    return Args.front() == Args.back();
  if (Name == "COMPILE_LANGUAGE")
    return any_of(Args, IsLanguage);
  if (Name == "COMPILE_LANG_AND_ID")
    return IsLanguage(Args[0]) && is_contained(Args, Language == "CUDA" ? "NVIDIA" : "GNU");
  if (Name.ends_with("_COMPILER_ID"))
    return is_contained(Args, Name.starts_with("CUDA") ? "NVIDIA" : "GNU");
  if (Name == "PLATFORM_ID")
    return is_contained(Args, "Linux");
  if (Name == "CONFIG")
    return false;
  return std::nullopt;
}

/// Parts are the expression's name and then its arguments.
std::string apply(const List &Parts, StringRef Language, bool &Known) {
  StringRef Name = Parts[0];
  Values Args = Values(Parts).drop_front();
  if (Name == "COMMA" || Name == "SEMICOLON" || Name == "ANGLE-R")
    return Name == "COMMA" ? "," : Name == "SEMICOLON" ? ";" : ">";
  if (Name == "0" || Name == "INSTALL_INTERFACE")
    return "";
  if (is_contained({"1", "BUILD_INTERFACE", "BUILD_LOCAL_INTERFACE", "LINK_ONLY"}, Name))
    return join(Args, ",");
  if (Name == "IF" && Args.size() == 3)
    return Args[isOff(Args[0]) ? 2 : 1];
  if (Name == "LINK_LIBRARY" || Name == "LINK_GROUP")
    return Args.empty() ? "" : joinList(Args.drop_front());
  if (Name == "TARGET_OBJECTS" && !Args.empty())
    return "objects:" + Args[0];
  if (std::optional<bool> Result = Args.empty() ? std::nullopt : test(Name, Args, Language))
    return *Result ? "1" : "0";
  Known = false;
  return "";
}

} // namespace

size_t expressionLength(StringRef Text) {
  unsigned Depth = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    if (Text.substr(I).starts_with("$<"))
      ++Depth;
    else if (Text[I] == '>' && Depth == 1)
      return I + 1;
    else if (Text[I] == '>' && Depth)
      --Depth;
  }
  return StringRef::npos;
}

std::string evaluateExpressions(StringRef Text, StringRef Language, bool &Known) {
  std::vector<List> Open(1, List(1));
  for (size_t I = 0; I < Text.size(); ++I) {
    bool Inside = Open.size() > 1;
    if (Text.substr(I).starts_with("$<")) {
      Open.emplace_back(1);
      ++I;
    } else if (Inside && Text[I] == '>') {
      std::string Value = apply(Open.back(), Language, Known);
      Open.pop_back();
      Open.back().back() += Value;
    } else if (Inside && Text[I] == (Open.back().size() == 1 ? ':' : ',')) {
      Open.back().emplace_back();
    } else {
      Open.back().back() += Text[I];
    }
  }
  return Open.front().front();
}

} // namespace hipshift::cmake
