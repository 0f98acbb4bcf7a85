// Lets atomicAdd on float and double use the GPU's instruction, where that is safe.
//
// By default HIP adds in a compare-and-swap loop, since the instruction does nothing on memory that
// the host or another GPU shares coherently. It is safe in a whole program that makes no such
// memory. A library's callers may pass any.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Coverage.h"
#include "hipshift/Core/Facts/Device.h"
#include "hipshift/Mappings/Table.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hipshift {

static bool mayShareMemory(const RuleContext &Context) {
  SmallVector<StringRef> Signs;
  readEmbeddedTable("mappings/coherent-memory.tsv", {"word", "why"},
                    [&](Cells Row) { Signs.push_back(Row[0]); });
  return any_of(Context.Code.Sources, [&](const Source &In) {
    return any_of(Signs, [&](StringRef Sign) { return StringRef(In.file().Text).contains(Sign); });
  });
}

void useFloatAtomics(const RuleContext &Context, Findings &Out) {
  if (Context.Options.OnlyPrograms && !Context.Facts.of<RealAtomicAdd>().empty() &&
      Context.Facts.of<MissingInclude>().empty() && !mayShareMemory(Context))
    Out.HipFlags.insert("-munsafe-fp-atomics");
}

} // namespace hipshift
