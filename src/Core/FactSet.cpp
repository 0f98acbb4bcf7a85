#include "hipshift/Core/FactSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace hipshift {

StringRef nameInList(StringRef Names, size_t Index) {
  for (; Index > 0; --Index)
    Names = Names.split(',').second;
  return Names.split(',').first.trim();
}

static auto keyOf(const FactValue &Value) {
  return std::tie(Value.Kind, Value.Number, Value.Text, Value.Place);
}
static bool operator<(const FactValue &A, const FactValue &B) { return keyOf(A) < keyOf(B); }
static bool operator==(const FactValue &A, const FactValue &B) { return keyOf(A) == keyOf(B); }

static auto keyOf(const FactRecord &Record) {
  return std::tie(Record.Common.Where, Record.Values, Record.Common.Unit, Record.Common.OnDevice,
                  Record.Common.Variant, Record.Common.OlderRocm);
}

void FactSet::Table::changed() {
  Sorted = false;
  Unpacked = nullptr;
}

void FactSet::Table::sort() const {
  if (std::exchange(Sorted, true))
    return;
  llvm::sort(Records, [](const FactRecord &A, const FactRecord &B) { return keyOf(A) < keyOf(B); });
  auto Same = [](const FactRecord &A, const FactRecord &B) { return keyOf(A) == keyOf(B); };
  Records.erase(llvm::unique(Records, Same), Records.end());
}

FactSet::Table &FactSet::tableToChange(StringRef Kind, StringRef MemberNames, bool OutlivesParse) {
  auto Found = partition_point(Tables, [&](const Table &Other) { return Other.Kind < Kind; });
  if (Found == Tables.end() || Found->Kind != Kind)
    Found = Tables.insert(Found, {Kind.str(), MemberNames.str(), OutlivesParse});
  Found->changed();
  return *Found;
}

const FactSet::Table *FactSet::sortedTable(StringRef Kind) const {
  auto Found = partition_point(Tables, [&](const Table &Other) { return Other.Kind < Kind; });
  if (Found == Tables.end() || Found->Kind != Kind)
    return nullptr;
  Found->sort();
  return &*Found;
}

void FactSet::merge(FactSet Other) {
  for (Table &New : Other.Tables) {
    Table &Own = tableToChange(New.Kind, New.MemberNames, New.OutlivesParse);
    llvm::move(New.Records, std::back_inserter(Own.Records));
  }
}

bool FactSet::empty() const {
  return all_of(Tables, [](const Table &OfKind) { return OfKind.Records.empty(); });
}

void FactSet::mapPlaces(function_ref<Span(Span)> Map) {
  for (Table &OfKind : Tables) {
    for (FactRecord &Record : OfKind.Records) {
      Record.Common.Where = Map(Record.Common.Where);
      for (FactValue &Value : Record.Values)
        if (Value.Kind == FactValue::Tag::Place)
          Value.Place = Map(Value.Place);
    }
    erase_if(OfKind.Records, [](const FactRecord &Record) { return !Record.Common.Where.valid(); });
    OfKind.changed();
  }
}

void FactSet::setOrigin(const Fact &Origin) {
  for (Table &OfKind : Tables) {
    for (FactRecord &Record : OfKind.Records)
      Record.Common.Where = std::exchange(Record.Common, Origin).Where;
    OfKind.changed();
  }
}

void FactSet::removeIf(function_ref<bool(const Fact &)> IsUnwanted) {
  for (Table &OfKind : Tables) {
    erase_if(OfKind.Records, [&](const FactRecord &Record) { return IsUnwanted(Record.Common); });
    OfKind.changed();
  }
}

void FactSet::forgetParses(function_ref<bool(const Fact &)> IsRepeated) {
  for (Table &OfKind : Tables) {
    if (OfKind.OutlivesParse)
      continue;
    erase_if(OfKind.Records, [&](const FactRecord &Record) { return IsRepeated(Record.Common); });
    OfKind.changed();
  }
}

} // namespace hipshift
