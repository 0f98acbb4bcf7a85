// A fact of any kind, as a flat list of tagged values. Only FactSet uses this form.
//
// Sorting, mapping, storing and printing work on records, so they are compiled once, and no file
// has to see every kind of fact.

#ifndef HIPSHIFT_CORE_FACTRECORD_H
#define HIPSHIFT_CORE_FACTRECORD_H

#include "hipshift/Core/Fact.h"
#include "llvm/ADT/ArrayRef.h"
#include <type_traits>

namespace hipshift {

struct FactValue {
  enum class Tag : uint8_t {
    Absent, ///< An empty optional.
    Flag,
    Number,
    Choice, ///< An enumerator: Number is its value and Text its name.
    Text,
    Place,
    List,   ///< Number elements follow.
    Struct, ///< Its members follow. Text lists their names.
  };

  Tag Kind = Tag::Absent;
  uint64_t Number = 0;
  std::string Text = {};
  Span Place = {};

  template <typename Wire> void transfer(Wire &Bytes) {
    Bytes(Kind);
    if (Kind == Tag::Place)
      Bytes(Place);
    else
      Bytes(Number, Text);
  }
};

struct FactRecord {
  Fact Common;
  std::vector<FactValue> Values;

  /// The origin is left out: one cached parse may serve several.
  template <typename Wire> void transfer(Wire &Bytes) { Bytes(Common.Where, Values); }
};

/// Appends the values of members to a record.
class FactPacker {
public:
  explicit FactPacker(std::vector<FactValue> &Values) : Values(Values) {}

  template <typename T> void packMembers(T &Object) {
    std::apply([&](auto &...Members) { (pack(Members), ...); }, Object.members());
  }

private:
  using Tag = FactValue::Tag;

  template <typename T> void pack(T &Member) {
    if constexpr (std::is_unsigned_v<T>) {
      Values.push_back({std::is_same_v<T, bool> ? Tag::Flag : Tag::Number, Member});
    } else if constexpr (std::is_enum_v<T>) {
      Values.push_back({Tag::Choice, static_cast<uint64_t>(Member), nameOf(Member).str()});
    } else {
      Values.push_back({Tag::Struct, 0, T::MemberNames.str()});
      packMembers(Member);
    }
  }
  void pack(std::string &Text) { Values.push_back({Tag::Text, 0, std::move(Text)}); }
  void pack(Span &Place) { Values.push_back({Tag::Place, 0, {}, Place}); }
  template <typename T> void pack(std::optional<T> &Member) {
    if (Member)
      pack(*Member);
    else
      Values.emplace_back();
  }
  template <typename T> void pack(std::vector<T> &Elements) {
    Values.push_back({Tag::List, Elements.size()});
    for (T &Element : Elements)
      pack(Element);
  }

  std::vector<FactValue> &Values;
};

/// Reads back what FactPacker wrote. It never reads past the end of a damaged record.
class FactUnpacker {
public:
  explicit FactUnpacker(llvm::ArrayRef<FactValue> Values) : Rest(Values) {}

  template <typename T> void unpackMembers(T &Object) {
    std::apply([&](auto &...Members) { (unpack(Members), ...); }, Object.members());
  }

private:
  const FactValue &next() { return Rest.empty() ? Missing : Rest.consume_front(); }

  template <typename T> void unpack(T &Member) {
    [[maybe_unused]] const FactValue &Value = next();
    if constexpr (std::is_unsigned_v<T> || std::is_enum_v<T>)
      Member = static_cast<T>(Value.Number);
    else
      unpackMembers(Member);
  }
  void unpack(std::string &Text) { Text = next().Text; }
  void unpack(Span &Place) { Place = next().Place; }
  template <typename T> void unpack(std::optional<T> &Member) {
    if (Rest.empty() || Rest.front().Kind == FactValue::Tag::Absent)
      next();
    else
      unpack(Member.emplace());
  }
  template <typename T> void unpack(std::vector<T> &Elements) {
    const uint64_t Count = next().Number;
    Elements.resize(std::min<uint64_t>(Count, Rest.size()));
    for (T &Element : Elements)
      unpack(Element);
  }

  llvm::ArrayRef<FactValue> Rest;
  const FactValue Missing;
};

} // namespace hipshift

#endif
