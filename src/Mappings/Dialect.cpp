#include "hipshift/Mappings/Dialect.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <vector>

using namespace llvm;

namespace hipshift {

template <typename Row>
static const Row *find(const DenseMap<StringRef, Row> &Rows, StringRef Key) {
  auto Found = Rows.find(Key);
  return Found == Rows.end() ? nullptr : &Found->second;
}

const GuardRow *findGuard(StringRef Macro) {
  static const auto Rows = [] {
    DenseMap<StringRef, GuardRow> Read;
    readEmbeddedTable("mappings/guards.tsv", {"macro", "role", "presence", "value", "library"},
                      [&](Cells Row) {
                        GuardRole Role = StringSwitch<GuardRole>(Row[1])
                                             .Case("compiler", GuardRole::Compiler)
                                             .Case("pass", GuardRole::Pass)
                                             .Case("version", GuardRole::Version)
                                             .Case("hip", GuardRole::Hip)
                                             .Case("hip-maybe", GuardRole::HipMaybe)
                                             .Case("hip-nvidia", GuardRole::HipNvidia)
                                             .Default(GuardRole::Absent);
                        Read[Row[0]] = {Row[0], Role, Row[2], Row[3], Row[4]};
                      });
    return Read;
  }();
  return find(Rows, Macro);
}

ArrayRef<SystemHeaderRow> systemHeaders() {
  static const auto Rows = [] {
    std::vector<SystemHeaderRow> Read;
    readEmbeddedTable("mappings/system-headers.tsv", {"header", "layer"},
                      [&](Cells Row) { Read.push_back({Row[0], Row[1]}); });
    return Read;
  }();
  return Rows;
}

const SystemHeaderRow *findSystemHeader(StringRef Name) {
  const SystemHeaderRow *Best = nullptr;
  for (const SystemHeaderRow &Row : systemHeaders())
    if (Row.Name == Name ||
        (!Best && Row.Name.ends_with("*") && Name.starts_with(Row.Name.drop_back())))
      Best = &Row;
  return Best;
}

bool configuresSystemHeaders(StringRef Macro) {
  return Macro == "NDEBUG" || any_of(ArrayRef<StringRef>{"_GLIBCXX", "__HIP", "HIP_", "THRUST_",
                                                         "USE_ROCM", "TORCH_API_", "EIGEN_"},
                                     [&](StringRef Family) { return Macro.starts_with(Family); });
}

ArrayRef<WarningRow> toleratedWarnings() {
  static const auto Rows = [] {
    std::vector<WarningRow> Read;
    readEmbeddedTable("mappings/clang-warnings.tsv", {"warning", "stops", "host"}, [&](Cells Row) {
      Read.push_back({Row[0], !Row[1].empty(), !Row[2].empty()});
    });
    return Read;
  }();
  return Rows;
}

const ImpliedRow *findImplied(StringRef Name) {
  static const auto Rows = [] {
    DenseMap<StringRef, ImpliedRow> Read;
    readEmbeddedTable("mappings/implied.tsv", {"header", "c++", "never", "names"}, [&](Cells Row) {
      for (StringRef Each : wordsOf(Row[3]))
        Read[Each] = {Row[0], Row[1], !Row[2].empty()};
    });
    return Read;
  }();
  return find(Rows, Name);
}

const ThrustHeaderRow *findThrustHeader(StringRef Name) {
  static const auto Rows = [] {
    DenseMap<StringRef, ThrustHeaderRow> Read;
    auto PathOf = [](StringRef Stem) { return ("thrust/" + Stem + ".h").str(); };
    readEmbeddedTable("mappings/thrust-headers.tsv", {"header", "names", "within"}, [&](Cells Row) {
      ThrustHeaderRow Own{PathOf(Row[0]), {PathOf(Row[0])}};
      for (StringRef Each : wordsOf(Row[2]))
        Own.Providers.push_back(PathOf(Each));
      for (StringRef Each : wordsOf(Row[1]))
        Read[Each] = Own;
    });
    return Read;
  }();
  return find(Rows, Name);
}

StringRef untypedHandle(StringRef Type) {
  static const auto Rows = [] {
    DenseMap<StringRef, StringRef> Read;
    readEmbeddedTable("mappings/untyped-handles.tsv", {"type", "is"},
                      [&](Cells Row) { Read[Row[0]] = Row[1]; });
    return Read;
  }();
  return Rows.lookup(Type);
}

ArrayRef<HandleRow> integerHandles() {
  static const auto Rows = [] {
    std::vector<HandleRow> Read;
    readEmbeddedTable("mappings/integer-handles.tsv", {"hip", "cuda"},
                      [&](Cells Row) { Read.push_back({Row[0], Row[1]}); });
    return Read;
  }();
  return Rows;
}

} // namespace hipshift
