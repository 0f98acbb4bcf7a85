// A library in the tree has its tests for nvcc ported like any other. An installed one cannot be
// edited, so a support header prepares it.

#include "Rules/Engine/Placement.h"
#include "hipshift/Core/RuleIds.h"
#include "hipshift/Mappings/Table.h"

using namespace llvm;

namespace hipshift {

/// Does HIP code name this, outside the library's own folder?
static bool usesName(const RuleContext &Context, StringRef Folder, StringRef Name) {
  return any_of(Context.Code.Sources, [&](const Source &In) {
    return In.InHipUnit && In.Scan.mentions({Name}) && !StringRef(In.file().Path).contains(Folder);
  });
}

static void prepare(const RuleContext &Context, const Source &In, StringRef Folder,
                    StringRef Header, bool InTreeToo, Findings &Out) {
  std::set<uint32_t> PreparedArms;
  for (auto [Line, Own] : zip(In.Scan.Includes, In.Included)) {
    const bool IsPreparation = Line.Name.ends_with(Header);
    if (!IsPreparation &&
        (!In.InHipUnit || (Own != NoFile && !InTreeToo) || !Line.Name.starts_with(Folder)))
      continue;
    if (!PreparedArms.count(None) &&
        PreparedArms.insert(In.Scan.conditionAt(Line.Where.Begin)).second && !IsPreparation)
      Out.change(Rule::Include, ChangeKind::Portable,
                 {includeAt(Context, In, In.Scan.Directives[Line.Directive].Lines.Begin, Header)})
          .needs(Header);
  }
}

void prepareInstalledLibraries(const RuleContext &Context, Findings &Out) {
  readEmbeddedTable("mappings/nvcc-aware-headers.tsv", {"folder", "name", "header"},
                    [&](Cells Row) {
                      const StringRef Folder = Row[0], Name = Row[1];
                      if (!Name.empty() && !usesName(Context, Folder, Name))
                        return;
                      for (const Source &In : Context.Code.Sources)
                        if (!StringRef(In.file().Path).contains(Folder))
                          prepare(Context, In, Folder, Row[2], /*InTreeToo=*/!Name.empty(), Out);
                    });
}

} // namespace hipshift
