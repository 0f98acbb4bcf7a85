// A library in the tree has its tests for nvcc ported like any other. An installed one cannot be
// edited, so a support header prepares it.

#include "Rules/Engine/Placement.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Table.h"

using namespace llvm;

namespace hipshift {

void prepareInstalledLibraries(const RuleContext &Context, Findings &Out) {
  readEmbeddedTable("mappings/nvcc-aware-headers.tsv", {"folder", "header"}, [&](Cells Row) {
    for (const Source &In : Context.Code.Sources) {
      std::set<uint32_t> PreparedArms;
      for (auto [Line, Own] : zip(In.Scan.Includes, In.Included)) {
        const bool IsPreparation = Line.Name.ends_with(Row[1]);
        if (!IsPreparation && (!In.InHipUnit || Own != NoFile || !Line.Name.starts_with(Row[0])))
          continue;
        if (!PreparedArms.count(None) &&
            PreparedArms.insert(In.Scan.conditionAt(Line.Where.Begin)).second && !IsPreparation)
          Out.change(
                 Rule::Include, ChangeKind::Portable,
                 {includeAt(Context, In, In.Scan.Directives[Line.Directive].Lines.Begin, Row[1])})
              .needs(Row[1]);
      }
    }
  });
}

} // namespace hipshift
