// Writes out the conversions between threadIdx, uint3 and dim3 that CUDA makes by itself.

#include "Rules/Engine/Rule.h"
#include "hipshift/Core/Facts/Numbers.h"
#include "hipshift/Core/RuleIds.h"

namespace hipshift {

void convertIndices(const RuleContext &Context, Findings &Out) {
  for (const IndexConversion &Conversion : Context.Facts.of<IndexConversion>())
    Out.change(Rule::IndexConversion, ChangeKind::Portable,
               {Edit::before(Conversion.Where, Conversion.To == IndexType::Uint3
                                                   ? "hipshift::to_uint3("
                                                   : "hipshift::to_dim3("),
                Edit::after(Conversion.Where, ")")})
        .needs("hipshift/vectors.h");
}

} // namespace hipshift
