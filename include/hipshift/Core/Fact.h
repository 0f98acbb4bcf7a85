// What Clang found out, as plain values that outlive the AST and cross process boundaries.
//
// A kind of fact is a struct that derives from Fact, in the header of its group in Core/Facts/. It
// lists its members once, with HIPSHIFT_MEMBERS; its order, its bytes in the cache, the mapping of
// its places and its printed form all follow from that list. Nothing else needs to know of it.
//
// Facts are gathered from a draft of the port and mapped back, so their places are in the original
// text, while the names and types in them are as HIP spells them. Those of all units, passes and
// drafts are merged: a fact stays known after the edit that it caused has made it untrue.

#ifndef HIPSHIFT_CORE_FACT_H
#define HIPSHIFT_CORE_FACT_H

#include "hipshift/Core/File.h"
#include <vector>

/// Lists the members of a fact, or of a struct inside one, in the order in which they sort. A
/// member is a bool, an unsigned integer, a string, a Span, a Rule, a HIPSHIFT_ENUM, such a struct,
/// or an optional or a vector of one of these.
#define HIPSHIFT_MEMBERS(...)                                                                      \
  static constexpr llvm::StringLiteral MemberNames = #__VA_ARGS__;                                 \
  /* NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): each type lists its own. */    \
  auto members() { return std::tie(__VA_ARGS__); }

/// Defines an enumeration whose values print by name.
#define HIPSHIFT_ENUM(Type, ...)                                                                   \
  enum class Type : uint8_t { __VA_ARGS__ };                                                       \
  inline llvm::StringRef nameOf(Type Value) {                                                      \
    return nameInList(#__VA_ARGS__, static_cast<size_t>(Value));                                   \
  }

namespace hipshift {

/// One name of a list with commas. Empty past its end.
llvm::StringRef nameInList(llvm::StringRef Names, size_t Index);

struct Fact {
  Span Where;
  FileId Unit = NoFile;  ///< The source whose parse found it.
  bool OnDevice = false; ///< Found in the device pass.
  uint16_t Variant = 0;  ///< Which of the ways in which the build compiles that source.
  uint8_t OlderRocm = 0; ///< The release that it was parsed with, unless that is the newest.

  static constexpr bool OutlivesParse = true;
  HIPSHIFT_MEMBERS()
};

/// A fact that describes only the latest parse of its unit, and that the next parse replaces.
struct LatestParseFact : Fact {
  static constexpr bool OutlivesParse = false;
};

} // namespace hipshift

#endif
