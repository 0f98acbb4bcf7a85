// Includes the standard headers that a file relied on CUDA's headers to bring in.

#include "Rules/Text/Statements.h"
#include "hipshift/Core/Facts/Names.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Dialect.h"

using namespace llvm;

namespace hipshift {

static void include(const ScannedFile &Scan, uint32_t Index, const ImpliedRow &Row, Findings &Out) {
  bool Qualified = Scan.is(Index - 1, "::") && Scan.is(Index - 2, "std");
  requireHeader(Out, Rule::ImpliedInclude, Scan.span(Index),
                Qualified ? Row.CxxHeader : Row.Header);
}

static bool isNeverImplied(StringRef Name) {
  const ImpliedRow *Row = findImplied(Name);
  return Row && Row->NeverImplied;
}

/// The parse shows only what its own ROCm release lacks, so these are found without it.
static void addNeverImplied(const RuleContext &Context, Findings &Out) {
  std::map<FileId, std::vector<const ProjectUnit *>> UnitsOf;
  for (const ProjectUnit &Unit : Context.Code.Units)
    if (Unit.Lang == Language::Hip && !Context.Names.empty())
      for (FileId Id : Unit.Closure)
        UnitsOf[Id].push_back(&Unit);
  for (const auto &[Id, Units] : UnitsOf) {
    const ScannedFile &Scan = Context.scan(Id);
    for (uint32_t Index : Scan.findWords(isNeverImplied)) {
      const ImpliedRow *Row = findImplied(Scan.text(Index));
      if (!Scan.is(Index + 1, "(") || Scan.is(Index - 1, ".") || Scan.is(Index - 1, "->") ||
          (Scan.is(Index - 1, "::") && !Scan.is(Index - 2, "std")) || !Scan.inCode(Index) ||
          isDeclared(Scan, Index))
        continue;
      // HIP declares the device's own memcpy and its like.
      bool OnDevice =
          Row->Header == "string.h" && isInDeviceFunction(Scan, Index) && !Scan.is(Index - 1, "::");
      if (!OnDevice && any_of(Units, [&](const ProjectUnit *Unit) {
            return !Unit->ExternalHeaders.count(Row->Header) &&
                   !Unit->ExternalHeaders.count(Row->CxxHeader) &&
                   !(Row->Header == "string.h" && Unit->ExternalHeaders.count("memory.h"));
          }))
        include(Scan, Index, *Row, Out);
    }
  }
}

void addImpliedIncludes(const RuleContext &Context, Findings &Out) {
  addNeverImplied(Context, Out);
  auto Add = [&](Span Where, StringRef Name) {
    const ScannedFile &Scan = Context.scan(Where.File);
    if (const ImpliedRow *Row = findImplied(Name); Row && Scan.is(Scan.tokenAt(Where.Begin), Name))
      include(Scan, Scan.tokenAt(Where.Begin), *Row, Out);
  };
  for (const UndeclaredName &Undeclared : Context.Facts.of<UndeclaredName>())
    if (!Undeclared.Scope || Undeclared.Scope == "std")
      Add(Undeclared.Where, Undeclared.Name);
  for (const DeviceOnlyName &Call : Context.Facts.of<DeviceOnlyName>())
    Add(Call.Where, Call.Name);
}

} // namespace hipshift
