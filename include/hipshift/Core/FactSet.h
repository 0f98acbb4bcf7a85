// Facts of any kinds, in an order that does not depend on which parse finished first.
//
// Facts of one kind sort by place, then by their members, then by origin; equal ones count once.
// What a query returns lasts until facts of that kind change. A query may sort, so one set must not
// be read from two threads.

#ifndef HIPSHIFT_CORE_FACTSET_H
#define HIPSHIFT_CORE_FACTSET_H

#include "hipshift/Core/FactRecord.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/TypeName.h"
#include <algorithm>
#include <memory>

namespace hipshift {

class FactSet {
public:
  /// A fact at an invalid place is dropped, so callers need not check.
  template <typename T> void add(T New) {
    constexpr size_t Listed = std::tuple_size_v<decltype(New.members())>;
    static_assert(!hasMembers<T>(std::make_index_sequence<Listed + 1>(), 0),
                  "HIPSHIFT_MEMBERS must list every member of the fact");
    if (!New.Where.valid())
      return;
    FactRecord Record{New, {}};
    FactPacker(Record.Values).packMembers(New);
    tableToChange(kindOf<T>(), T::MemberNames, T::OutlivesParse)
        .Records.push_back(std::move(Record));
  }
  void merge(FactSet Other);
  bool empty() const;

  /// Replaces every place in every fact. A fact whose own place becomes invalid is dropped.
  void mapPlaces(llvm::function_ref<Span(Span)> Map);
  /// Says which check found all of these. Origin's place is not used.
  void setOrigin(const Fact &Origin);
  void removeIf(llvm::function_ref<bool(const Fact &)> IsUnwanted);
  /// The same, but only for what describes a latest parse, which is about to be repeated.
  void forgetParses(llvm::function_ref<bool(const Fact &)> IsRepeated);

  /// Several units and both passes may each have found the same thing; equal edits and diagnostics
  /// count once, so a rule need not mind.
  template <typename T> llvm::ArrayRef<T> of() const {
    const Table *Found = sortedTable(kindOf<T>());
    if (!Found)
      return {};
    if (!Found->Unpacked) {
      auto All = std::make_shared<std::vector<T>>(Found->Records.size());
      for (size_t Index = 0; Index < All->size(); ++Index) {
        static_cast<Fact &>((*All)[Index]) = Found->Records[Index].Common;
        FactUnpacker(Found->Records[Index].Values).unpackMembers((*All)[Index]);
      }
      Found->Unpacked = All;
    }
    return *static_cast<const std::vector<T> *>(Found->Unpacked.get());
  }
  /// Those that start inside Where.
  template <typename T> llvm::ArrayRef<T> within(Span Where) const {
    llvm::ArrayRef<T> All = of<T>();
    auto FirstFrom = [&](Span Start) {
      return std::partition_point(All.begin(), All.end(),
                                  [&](const Fact &Found) { return Found.Where < Start; });
    };
    return {FirstFrom(Where.start()), FirstFrom(Where.finish())};
  }
  /// Those that start at Where's first byte.
  template <typename T> llvm::ArrayRef<T> at(Span Where) const {
    return within<T>({Where.File, Where.Begin, Where.Begin + 1});
  }
  /// The runs of facts that start at one place.
  template <typename T> std::vector<llvm::ArrayRef<T>> byPlace() const {
    std::vector<llvm::ArrayRef<T>> Runs;
    for (llvm::ArrayRef<T> Rest = of<T>(); !Rest.empty();
         Rest = Rest.drop_front(Runs.back().size()))
      Runs.push_back(at<T>(Rest.front().Where));
    return Runs;
  }

  /// One line for each fact, by place: `PATH:LINE:COLUMN-LINE:COLUMN Kind Member=value (origin)`.
  std::string print(const FileSet &Files) const;

  template <typename Wire> void transfer(Wire &Bytes) { Bytes(Tables); }

private:
  /// The facts of one kind.
  struct Table {
    std::string Kind;
    std::string MemberNames;
    bool OutlivesParse = true;
    mutable std::vector<FactRecord> Records = {};
    mutable bool Sorted = false;
    /// A std::vector of the fact's own type, made at the first query.
    mutable std::shared_ptr<const void> Unpacked = nullptr;

    void changed();
    void sort() const;
    template <typename Wire> void transfer(Wire &Bytes) {
      Bytes(Kind, MemberNames, OutlivesParse, Records);
    }
  };

  template <typename T> static llvm::StringRef kindOf() {
    static const llvm::StringRef Name = llvm::getTypeName<T>().rsplit("::").second;
    return Name;
  }

  /// Does T, an aggregate, have as many members after its base as there are indices?
  struct AnyValue {
    template <typename T> operator T() const;
  };
  template <typename T, size_t... Indices,
            typename = decltype(T{AnyValue(), (void(Indices), AnyValue())...})>
  static constexpr bool hasMembers(std::index_sequence<Indices...>, int) {
    return true;
  }
  template <typename T, typename Indices> static constexpr bool hasMembers(Indices, long) {
    return false;
  }

  Table &tableToChange(llvm::StringRef Kind, llvm::StringRef MemberNames, bool OutlivesParse);
  /// Null if there are no facts of that kind.
  const Table *sortedTable(llvm::StringRef Kind) const;

  std::vector<Table> Tables; ///< Sorted by kind.
};

} // namespace hipshift

#endif
